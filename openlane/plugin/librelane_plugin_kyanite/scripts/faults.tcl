# Looks for slews and antennas in the routed checkpoint CURRENT_ODB. If it finds any, mend.py writes
# the next checkpoint.

source $::env(SCRIPTS_DIR)/openroad/common/io.tcl
set scripts [file dirname [info script]]
set ::env(ROUTED_DEF) $::env(STEP_DIR)/routed.def
set ::env(ROUTED_SPEF) $::env(STEP_DIR)/routed.spef
read_current_odb
write_def $::env(ROUTED_DEF)
exec openroad -no_splash -exit $scripts/extract.tcl >@ stdout 2>@ stdout
read_spef $::env(ROUTED_SPEF)
set_thread_count $::env(DRT_THREADS)

# Each net over a limit, with its worst slew. Those at ports and beside macros cannot be cut.
proc slow_nets {} {
    set slews {}
    foreach check {check_slew_limits check_capacitance_limits} {
        foreach pin [sta::$check NULL 1 NULL max] {
            if {[$pin is_top_level_port]} continue
            set net [sta::sta_to_db_net [$pin net]]
            if {[$net isDoNotTouch] || [llength [$net getBTerms]]} continue
            dict lappend slews [$pin net] \
                [get_property $pin slew_max_rise] [get_property $pin slew_max_fall]
        }
    }
    dict map {net all} $slews {tcl::mathfunc::max {*}$all}
}

set slow [dict size [slow_nets]]
set antennas [check_antennas -report_file $::env(STEP_DIR)/antennas.rpt]
puts "Faults: $slow nets are too slow, and $antennas have antennas"
if {$slow || $antennas} {
    # Those near the limit too, since mending their neighbours may take them over it.
    set_max_transition [expr {0.98 * $::env(MAX_TRANSITION_CONSTRAINT)}] [current_design]
    set list [open $::env(STEP_DIR)/slews.txt w]
    dict for {net slew} [slow_nets] {
        set load [expr {[$net capacitance [sta::cmd_corner] max] * 1e12}]
        puts $list "[[sta::sta_to_db_net $net] getName] $slew $load"
    }
    close $list
    file mkdir $::env(NEXT_PASS)
    exec openroad -no_splash -exit -python $scripts/mend.py $::env(CURRENT_ODB) $::env(STEP_DIR) \
        [lsearch -inline $::env(CELL_LEFS) *sky130_fd_sc_hd.lef] $::env(NEXT_PASS)/mended.odb \
        >@ stdout 2>@ stdout
}
