# The first repair of slews, on a netlist without buffers.

source $::env(SCRIPTS_DIR)/openroad/common/io.tcl
source [file dirname [info script]]/weak_gates.tcl
read_current_odb
unset_propagated_clock [all_clocks]
source $::env(SCRIPTS_DIR)/openroad/common/set_rc.tcl
estimate_parasitics -placement

# Each gate is judged as if those before it were mended already.
set_assigned_transition 0.45 [get_pins -filter "direction == input" *]
strengthen [weak_gates 0.8]
write_views
