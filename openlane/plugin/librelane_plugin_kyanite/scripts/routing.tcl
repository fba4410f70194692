# One pass of detailed routing, from the checkpoint CURRENT_ODB. The router keeps the wires that it finds.

source $::env(SCRIPTS_DIR)/openroad/common/io.tcl
read_current_odb
set_thread_count $::env(DRT_THREADS)
set_debug_level DRT snapshot 1
foreach message {418 419} {suppress_message DRT $message} ;# Each macro pin lies off the tracks.

file mkdir $::env(NEXT_PASS)
detailed_route_debug -snapshot_dir $::env(NEXT_PASS)
set options [list -droute_end_iter $::env(DRT_OPT_ITERS) -or_seed 42 -verbose 1 \
    -output_drc $::env(STEP_DIR)/$::env(DESIGN_NAME).drc]

# Finding the points of access to the pins takes as long as an iteration, and a checkpoint has them.
proc has_pin_access {} {
    foreach net [$::block getNets] {
        if {[$net isSpecial]} continue
        foreach pin [$net getITerms] {
            if {![llength [$pin getPrefAccessPoints]] && ![[$pin getInst] isBlock]} {return 0}
        }
    }
    return 1
}
if {[has_pin_access]} {lappend options -no_pin_access}

# The router's own plan begins with three iterations over the whole die, which only count the
# violations of wires that exist. After a mending we take one, and then the plan's next fourteen,
# which visit only the violations. These keep no checkpoints.
if {[file tail $::env(CURRENT_ODB)] eq "mended.odb"} {
    detailed_route {*}$options -single_step_dr
    lassign {7 32 0.95 3 0} tile marker_cost decay unrouted_nets violating_nets
    drt::step_dr $tile 0 3 8 8 8 $decay $unrouted_nets true
    foreach {short_cost fixed_cost} {8 16 16 24} {
        for {set offset 0} {$offset < $tile && [drt::detailed_route_num_drvs]} {incr offset} {
            drt::step_dr $tile -$offset 8 $short_cost $marker_cost $fixed_cost $decay \
                $violating_nets false
        }
    }
    drt::step_end
    if {[drt::detailed_route_num_drvs]} {detailed_route {*}$options -no_pin_access}
} else {
    detailed_route {*}$options
}
write_db $::env(NEXT_PASS)/routed.odb
write_views
