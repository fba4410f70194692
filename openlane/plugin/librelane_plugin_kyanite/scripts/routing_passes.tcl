# The two ways in which routing.tcl calls the router. Each keeps the wires that it finds.

set_debug_level DRT snapshot 1
foreach message {418 419} {suppress_message DRT $message} ;# Each macro pin lies off the tracks.

proc start_pass {cause args} {
    set pass [llength [glob -nocomplain -types d -directory $::env(ROUTING_CHECKPOINTS) *]]
    set folder $::env(ROUTING_CHECKPOINTS)/$pass
    file mkdir $folder
    set ::env(ROUTED_ODB) $folder/routed.odb
    puts "Routing pass $pass: $cause"
    detailed_route_debug -snapshot_dir $folder
    detailed_route -droute_end_iter $::env(DRT_OPT_ITERS) -or_seed 42 -verbose 1 \
        -output_drc $::env(STEP_DIR)/$::env(DESIGN_NAME).drc {*}$args
}

# The router's own plan, with a checkpoint after each iteration. If there are wires, its first three
# iterations only count their violations and route the nets that have none.
proc route {cause args} {
    start_pass $cause {*}$args
    write_db $::env(ROUTED_ODB)
}

# For a few nets without wires: one iteration over the whole die, where that plan has three, and
# then its next fourteen, which visit only the violations. This keeps no checkpoints.
proc route_changed_nets {cause args} {
    start_pass $cause -single_step_dr {*}$args
    lassign {7 32 0.95 3 0} tile marker_cost decay unrouted_nets violating_nets
    drt::step_dr $tile 0 3 8 8 8 $decay $unrouted_nets true
    foreach {short_cost fixed_cost} {8 16 16 24} {
        for {set offset 0} {$offset < $tile && [drt::detailed_route_num_drvs]} {incr offset} {
            drt::step_dr $tile -$offset 8 $short_cost $marker_cost $fixed_cost $decay \
                $violating_nets false
        }
    }
    drt::step_end
    write_db $::env(ROUTED_ODB)
    if {[drt::detailed_route_num_drvs]} {route "violations left" -no_pin_access}
}
