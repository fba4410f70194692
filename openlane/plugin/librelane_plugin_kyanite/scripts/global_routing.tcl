# Global routing, and the repairs that its routes call for. Only the nets that change are routed again.

source $::env(SCRIPTS_DIR)/openroad/common/io.tcl
source [file dirname [info script]]/weak_gates.tcl
read_current_odb
source $::env(SCRIPTS_DIR)/openroad/common/set_rc.tcl
source $::env(SCRIPTS_DIR)/openroad/common/grt.tcl
estimate_parasitics -global_routing
set ::env(PL_OPTIMIZE_MIRRORING) 0 ;# It would change most nets.
repair_routed_slews 10
set_thread_count max
repair_antennas [lindex [split $::env(DIODE_CELL) /] 0] -allow_congestion \
    -iterations $::env(GRT_ANTENNA_REPAIR_ITERS) -ratio_margin $::env(GRT_ANTENNA_REPAIR_MARGIN)
write_views
