# Detailed routing from CURRENT_ODB, which routing.py points at the latest checkpoint.

source $::env(SCRIPTS_DIR)/openroad/common/io.tcl
source [file dirname [info script]]/weak_gates.tcl
source [file dirname [info script]]/routing_passes.tcl
read_current_odb
source $::env(SCRIPTS_DIR)/openroad/common/set_rc.tcl
set extraction [file dirname [info script]]/extract.tcl
set_thread_count $::env(DRT_THREADS)

# Those beside the macros are left out: no repair may touch their nets.
proc slow_pins {} {
    set ::env(ROUTED_SPEF) $::env(STEP_DIR)/routed.spef
    exec openroad -no_splash -exit $::extraction >@ stdout 2>@ stdout
    read_spef $::env(ROUTED_SPEF)
    set violations 0
    foreach check {check_slew_limits check_capacitance_limits} {
        foreach pin [sta::$check NULL 1 NULL max] {
            incr violations [expr {![[sta::sta_to_db_net [$pin net]] isDoNotTouch]}]
        }
    }
    puts "$violations slew and capacitance violations with the routed wires"
    return $violations
}

proc wired_nets {} {
    llength [lmap net [$::block getNets] {if {[$net getWire] eq "NULL"} continue}]
}

# Finding the points of access to every pin takes as long as several iterations. A checkpoint has
# them, and a router that has found them once keeps them up to date as cells change.
if {$::env(ROUTING_RESUMES)} {route resumed -no_pin_access} else {route started}
set access [expr {$::env(ROUTING_RESUMES) ? "" : "-no_pin_access"}]

set ::env(PL_OPTIMIZE_MIRRORING) 0 ;# It would move pins away from their wires.
for {set round 0} {$round < $::env(DRT_ANTENNA_REPAIR_ITERS)} {incr round} {
    set faults [dict filter [dict create slews [slow_pins] antennas [check_antennas]] value {[1-9]*}]
    if {![dict size $faults]} break
    set wired [wired_nets]
    # Each repair leaves the nets that it changes without wires, and the first needs them all.
    if {[dict exists $faults antennas]} {
        repair_antennas [lindex [split $::env(DIODE_CELL) /] 0] -allow_congestion \
            -ratio_margin $::env(GRT_ANTENNA_REPAIR_MARGIN)
    }
    if {[dict exists $faults slews]} {repair_routed_slews 3}
    if {[wired_nets] == $wired} break
    route_changed_nets "[join [dict keys $faults] { and }] repaired" {*}$access
    set access -no_pin_access
}
write_views
