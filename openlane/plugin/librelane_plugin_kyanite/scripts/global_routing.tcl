# Global routing, and the repairs that its routes call for. Only the nets that change are routed again.

source $::env(SCRIPTS_DIR)/openroad/common/io.tcl
source [file dirname [info script]]/weak_gates.tcl
read_current_odb
source $::env(SCRIPTS_DIR)/openroad/common/set_rc.tcl
source $::env(SCRIPTS_DIR)/openroad/common/grt.tcl
estimate_parasitics -global_routing

set margin_percent 10
set cures [weak_gates [expr {0.99 - $margin_percent / 100.0}]]
est::set_parasitics_src placement ;# For the nets that change. The others keep theirs.
global_route -start_incremental
foreach output [dict keys $cures] {[$output getNet] setDoNotTouch 1}
repair_design -slew_margin $margin_percent -cap_margin $margin_percent
foreach output [dict keys $cures] {[$output getNet] setDoNotTouch 0}
strengthen $cures
set ::env(PL_OPTIMIZE_MIRRORING) 0 ;# It would change most nets.
source $::env(SCRIPTS_DIR)/openroad/common/dpl.tcl
global_route -end_incremental -allow_congestion

set_thread_count max
repair_antennas [lindex [split $::env(DIODE_CELL) /] 0] -allow_congestion \
    -iterations $::env(GRT_ANTENNA_REPAIR_ITERS) -ratio_margin $::env(GRT_ANTENNA_REPAIR_MARGIN)
write_views
