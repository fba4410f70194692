# Timing constraints of every piece: one clock, and every other port synchronous to it.

set period $::env(CLOCK_PERIOD)
set clock_port [get_ports $::env(CLOCK_PORT)]
create_clock -name clk -period $period $clock_port
set_clock_uncertainty -setup 0.25 clk
set_clock_uncertainty -hold 0.05 clk
set_clock_transition 0.15 clk
set_timing_derate -early 0.95
set_timing_derate -late 1.05

set inputs [all_inputs -no_clocks]
if {$::env(DESIGN_NAME) eq "user_project_wrapper"} {
    # The extremes of Caravel's own constraints, whose clock reaches us with 0.92 ns of spread. Its
    # bus has a period of its own.
    set spread 0.92
    set bus_period 25
    set_max_delay $bus_period -from $inputs -to [get_clocks clk]
    set_max_delay $bus_period -to [all_outputs]
    group_path -name bus -from $inputs
    group_path -name bus -to [all_outputs]
    set_input_delay -clock clk -max [expr {4.74 + $spread}] $inputs
    set_input_delay -clock clk -min [expr {0.79 - $spread}] $inputs
    set_input_delay -clock clk -max [expr {12.5 + $spread}] [get_ports wb_rst_i]
    set_input_delay -clock clk -min [expr {12.5 - $spread}] [get_ports wb_rst_i]
    set_output_delay -clock clk -max [expr {8.41 + $spread}] [all_outputs]
    set_output_delay -clock clk -min [expr {-$spread}] [all_outputs]
    set_load 0.19 [all_outputs]
    set_load 0 [get_ports analog_io*] ;# They count as inputs and outputs, but join nothing.
} else {
    # The logic outside has a fifth of the period on each port. Its clock tree is taken to be
    # balanced with ours, so ports are timed from the clock pin of one of our flip-flops.
    set flip_flops [lmap cell [get_cells -filter "ref_name =~ *__df*" *] {get_full_name $cell}]
    set reference [get_pins [lindex [lsort $flip_flops] 0]/CLK]
    set outside [expr {0.2 * $period}]
    set_input_delay -clock clk -reference_pin $reference -max $outside $inputs
    set_input_delay -clock clk -reference_pin $reference -min 0.5 $inputs
    set_output_delay -clock clk -reference_pin $reference -max $outside [all_outputs]
    set_output_delay -clock clk -reference_pin $reference -min 0 [all_outputs]
    set_load 0.035 [all_outputs]
}

set_driving_cell -lib_cell sky130_fd_sc_hd__buf_4 -pin X $inputs
set_driving_cell -lib_cell sky130_fd_sc_hd__clkbuf_16 -pin X $clock_port
set_max_transition $::env(MAX_TRANSITION_CONSTRAINT) [current_design]
set_max_fanout $::env(MAX_FANOUT_CONSTRAINT) [current_design]

if {[info exists ::env(OPENLANE_SDC_IDEAL_CLOCKS)] && $::env(OPENLANE_SDC_IDEAL_CLOCKS)} {
    unset_propagated_clock clk
} else {
    set_propagated_clock clk
}
