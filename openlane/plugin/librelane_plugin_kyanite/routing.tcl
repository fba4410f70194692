# Detailed routing from CURRENT_ODB, which routing.py points at the latest checkpoint.

source $::env(SCRIPTS_DIR)/openroad/common/io.tcl
read_current_odb
set_thread_count $::env(DRT_THREADS)
set_debug_level DRT snapshot 1

# The router keeps the wires that it finds. Its first three iterations then only count their
# violations and route the nets that have none; later ones rip up and repair.
proc route {cause} {
    set pass [llength [glob -nocomplain -types d -directory $::env(ROUTING_CHECKPOINTS) *]]
    set folder $::env(ROUTING_CHECKPOINTS)/$pass
    file mkdir $folder
    puts "Routing pass $pass: $cause"
    detailed_route_debug -snapshot_dir $folder
    detailed_route -droute_end_iter $::env(DRT_OPT_ITERS) -or_seed 42 -verbose 1 \
        -output_drc $::env(STEP_DIR)/$::env(DESIGN_NAME).drc
    write_db $folder/routed.odb
}

route [expr {[$::block designIsRouted 0] ? "resumed" : "started"}]

set diode [lindex [split $::env(DIODE_CELL) /] 0]
for {set round 0} {$round < $::env(DRT_ANTENNA_REPAIR_ITERS) && [check_antennas]} {incr round} {
    if {![repair_antennas $diode -ratio_margin $::env(GRT_ANTENNA_REPAIR_MARGIN) -allow_congestion]} {
        break
    }
    route "antennas repaired"
}
write_views
