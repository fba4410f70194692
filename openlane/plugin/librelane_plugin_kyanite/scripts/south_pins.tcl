source $::env(SCRIPTS_DIR)/openroad/common/io.tcl
read_current_odb

dict for {name x} $::env(SOUTH_PINS) {
    # The wrapper's address bus is wider than ours.
    if {[$::block findBTerm $name] ne "NULL"} {
        place_pin -pin_name $name -layer met2 -location [list $x 1.2] -pin_size {0.56 2.4}
    }
}
write_views
