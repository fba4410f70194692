# The worst wires' parasitics, as sign-off will find them, for faults.tcl. That corner has its own
# technology LEF, with vias of up to three times the resistance, and so needs its own database.

source $::env(SCRIPTS_DIR)/openroad/common/io.tcl
set ::env(WORST_LEF) [dict get $::env(TECH_LEFS) max_*]
read_lefs WORST_LEF
read_def $::env(ROUTED_DEF)
define_process_corner -ext_model_index 0 worst
extract_parasitics -ext_model_file [dict get $::env(RCX_RULESETS) max_*] -lef_res
write_spef $::env(ROUTED_SPEF)
