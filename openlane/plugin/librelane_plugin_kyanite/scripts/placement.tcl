# Global placement, with fewer cells where the wires are many. The placer's own cure for congestion
# never ends here: it sees the buses over the macros, and spreads the logic over the whole die.

source $::env(SCRIPTS_DIR)/openroad/common/io.tcl
read_current_odb

set scale [$::block getDbUnitsPerMicron]
foreach area $::env(SPARSE_AREAS) {
    set corners [lmap side [lrange $area 0 3] {expr {$side * $scale}}]
    set blockage [odb::dbBlockage_create $::block {*}$corners]
    $blockage setMaxDensity [lindex $area 4]
}
global_placement -density [expr {$::env(PL_TARGET_DENSITY_PCT) / 100.0}] \
    -init_wirelength_coef $::env(PL_WIRE_LENGTH_COEF)
foreach blockage [$::block getBlockages] {odb::dbBlockage_destroy $blockage}
write_views
