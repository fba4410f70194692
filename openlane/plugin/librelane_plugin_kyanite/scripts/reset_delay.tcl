# A macro's reset may not fall until the access of that cycle has ended, up to 6.3 ns after the
# clock. The resizer gives up on so long a hold time, so each macro gets its own chain of delays.

source $::env(SCRIPTS_DIR)/openroad/common/io.tcl
read_current_odb
source $::env(SCRIPTS_DIR)/openroad/common/set_rc.tcl
estimate_parasitics -placement

set margin 0.5
foreach reset [get_pins -quiet *_macro/rstb] {
    set driver [get_pins [string map {/ _} [get_full_name $reset]]_first/A]
    while {[get_property $reset slack_min] < $margin} {
        insert_buffer -buffer_cell sky130_fd_sc_hd__dlygate4sd3_1 -load_pins $driver \
            -buffer_name reset_delay
    }
    puts "[get_full_name $reset]: setup slack [get_property $reset slack_max]"
}
source $::env(SCRIPTS_DIR)/openroad/common/dpl.tcl
write_views
