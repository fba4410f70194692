# The power grid: met1 rails, under met4 straps, under met5 straps. The straps are the block's pins.

source $::env(SCRIPTS_DIR)/openroad/common/set_global_connections.tcl
set_global_connections

lassign {} domain fed straps
if {$::env(PDN_CORE_RING)} {
    foreach power $::env(VDD_NETS) ground $::env(GND_NETS) {
        lappend supplies $power $ground
        foreach name [list $power $ground] kind {POWER GROUND} {
            if {[set net [$::block findNet $name]] eq "NULL"} {
                set net [odb::dbNet_create $::block $name]
            }
            $net setSpecial
            $net setSigType $kind
        }
    }
    set domain [list -secondary_power [lrange $supplies 2 end]]
    set fed [list -nets [lrange $supplies 0 1]]
    set straps [list {*}$fed -extend_to_core_ring]
}
set_voltage_domain -name CORE -power $::env(VDD_NET) -ground $::env(GND_NET) {*}$domain

define_pdn_grid -name logic -voltage_domain CORE -starts_with POWER -pins {met4 met5}
if {$::env(PDN_CORE_RING)} {
    # Caravel fixes these sizes, and meets the ring with its own supplies.
    add_pdn_ring -grid logic -layers {met4 met5} -widths 3.1 -spacings 1.7 -core_offsets 12.45 \
        -nets $supplies -allow_out_of_die
}
add_pdn_stripe -grid logic -layer met1 -width 0.48 -followpins
# This pitch and offset put a pair of straps down each channel between the polynomial macros.
add_pdn_stripe -grid logic -layer met4 -width 1.6 -spacing 2.08 -pitch 176.64 -offset 144.9 {*}$straps
add_pdn_stripe -grid logic -layer met5 -width 4.8 -spacing 2 -pitch 136 -offset 24 {*}$straps
add_pdn_connect -grid logic -layers {met1 met4}
add_pdn_connect -grid logic -layers {met4 met5}

# A turned SRAM22 macro's power pins are vertical met2 stripes. Vias straight up to the met4 straps
# would wall off met3, so a few horizontal met3 straps join the two.
define_pdn_grid -name sram -macro -default -starts_with POWER -halo {5 5}
add_pdn_stripe -grid sram -layer met3 -width 1.6 -spacing 0.44 -pitch 102 -offset 30 {*}$fed
add_pdn_connect -grid sram -layers {met2 met3}
add_pdn_connect -grid sram -layers {met3 met4}
