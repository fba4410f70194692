# The worst wires' parasitics, for faults.tcl. Extraction rewrites the wires that it reads, without
# the patches that meet the rules on least area, so it gets a process and a database of its own.

read_db $::env(CURRENT_ODB)
define_process_corner -ext_model_index 0 worst
extract_parasitics -ext_model_file [dict get $::env(RCX_RULESETS) max_*] -lef_res
write_spef $::env(ROUTED_SPEF)
