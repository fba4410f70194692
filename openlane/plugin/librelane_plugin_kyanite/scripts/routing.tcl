# Detailed routing from CURRENT_ODB, which routing.py points at the latest checkpoint.

source $::env(SCRIPTS_DIR)/openroad/common/io.tcl
source [file dirname [info script]]/weak_gates.tcl
read_current_odb
source $::env(SCRIPTS_DIR)/openroad/common/set_rc.tcl
set extraction [file dirname [info script]]/extract.tcl
set_thread_count $::env(DRT_THREADS)
set_debug_level DRT snapshot 1
foreach message {418 419} {suppress_message DRT $message} ;# Each macro pin lies off the tracks.

# The router keeps the wires that it finds. Its first three iterations then only count their
# violations and route the nets that have none; later ones rip up and repair.
proc route {cause args} {
    set pass [llength [glob -nocomplain -types d -directory $::env(ROUTING_CHECKPOINTS) *]]
    set folder $::env(ROUTING_CHECKPOINTS)/$pass
    file mkdir $folder
    puts "Routing pass $pass: $cause"
    detailed_route_debug -snapshot_dir $folder
    detailed_route -droute_end_iter $::env(DRT_OPT_ITERS) -or_seed 42 -verbose 1 \
        -output_drc $::env(STEP_DIR)/$::env(DESIGN_NAME).drc {*}$args
    set ::env(ROUTED_ODB) $folder/routed.odb
    write_db $::env(ROUTED_ODB)
}

proc slow_pins {} {
    set ::env(ROUTED_SPEF) $::env(STEP_DIR)/routed.spef
    exec openroad -no_splash -exit $::extraction >@ stdout 2>@ stdout
    read_spef $::env(ROUTED_SPEF)
    set violations [expr {[sta::max_slew_violation_count] + [sta::max_capacitance_violation_count]}]
    puts "$violations slew and capacitance violations with the routed wires"
    return $violations
}

if {$::env(ROUTING_RESUMES)} {route resumed -no_pin_access} else {route started}

set ::env(PL_OPTIMIZE_MIRRORING) 0 ;# It would move pins away from their wires.
for {set round 0} {$round < $::env(DRT_ANTENNA_REPAIR_ITERS)} {incr round} {
    set faults [dict filter [dict create slews [slow_pins] antennas [check_antennas]] value {[1-9]*}]
    if {![dict size $faults]} break
    # Each repair leaves the nets that it changes without wires, and the first needs them all.
    if {[dict exists $faults antennas]} {
        repair_antennas [lindex [split $::env(DIODE_CELL) /] 0] -allow_congestion \
            -ratio_margin $::env(GRT_ANTENNA_REPAIR_MARGIN)
    }
    if {[dict exists $faults slews]} {repair_routed_slews 3}
    route "[join [dict keys $faults] { and }] repaired"
}
write_views
