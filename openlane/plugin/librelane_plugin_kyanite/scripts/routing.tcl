# Detailed routing from CURRENT_ODB, which routing.py points at the latest checkpoint.

source $::env(SCRIPTS_DIR)/openroad/common/io.tcl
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

# Each repair gives 1 if it found work, and leaves the nets that it changed without wires.
proc repair_slews {} {
    set ::env(ROUTED_SPEF) $::env(STEP_DIR)/routed.spef
    exec openroad -no_splash -exit $::extraction >@ stdout 2>@ stdout
    read_spef $::env(ROUTED_SPEF)
    set violations [expr {[sta::max_slew_violation_count] + [sta::max_capacitance_violation_count]}]
    puts "$violations slew and capacitance violations with the routed wires"
    if {!$violations} {return 0}

    est::set_parasitics_src placement ;# For the nets that change. The others keep theirs.
    global_route -start_incremental
    repair_design -slew_margin 10 -cap_margin 10
    source $::env(SCRIPTS_DIR)/openroad/common/dpl.tcl
    global_route -end_incremental -allow_congestion
    return 1
}

proc repair_antenna_violations {} {
    if {![check_antennas]} {return 0}
    set diode [lindex [split $::env(DIODE_CELL) /] 0]
    repair_antennas $diode -ratio_margin $::env(GRT_ANTENNA_REPAIR_MARGIN) -allow_congestion
    return 1
}

if {$::env(ROUTING_RESUMES)} {route resumed -no_pin_access} else {route started}

set ::env(PL_OPTIMIZE_MIRRORING) 0 ;# It would move pins away from their wires.
for {set round 0} {$round < $::env(DRT_ANTENNA_REPAIR_ITERS)} {incr round} {
    if {[repair_slews]} {
        route "slews repaired"
    } elseif {[repair_antenna_violations]} {
        route "antennas repaired"
    } else break
}
write_views
