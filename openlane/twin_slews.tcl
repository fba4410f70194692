# Two inverters side by side drive each macro's clock and reset. OpenSTA shares the load between
# them for the slew at their outputs, but gives the macro's pin the slew of one inverter alone.
# This halves that, and adds the wire's own rise from 10 to 90%, the thresholds of SRAM22's files.

sta::find_delays
set shared_slews {}
foreach twin [get_pins -quiet *_second_twin/Y] {
    set pin [get_pins -of_objects [get_nets -of_objects $twin] -filter "direction == input"]
    set wire [get_timing_edges -from $twin -to $pin]
    foreach bound {min max} {
        foreach edge {rise fall} {
            set alone [get_property $pin slew_${bound}_$edge]
            set delay [get_property $wire delay_${bound}_$edge]
            lappend shared_slews [list -$bound -$edge [expr {hypot($alone / 2, 2.2 * $delay)}] $pin]
        }
    }
}
foreach slew $shared_slews {set_assigned_transition {*}$slew}
