# Mends the gates whose outputs are too slow in the place of `repair_design`. That spaces its
# buffers along a wire by the strength of the gate, and has put 125 in a row behind a weak one.

# The most load, in pF, that each buffer is given. `repair_design` splits what is beyond them all.
set BUFFER_LOADS {buf_1 0.025 buf_2 0.06 buf_4 0.13 buf_8 inf}
set DOUBLED_DRIVE 1.6

proc slew_of {pin} {
    lassign [list [get_property $pin slew_max_rise] [get_property $pin slew_max_fall]] rise fall
    return [expr {[string is double -strict $rise] ? max($rise, $fall) : 0}]
}

# The same gate with twice the drive, unless a buffer would be smaller.
proc doubled {master} {
    if {![regsub {_1$} [$master getName] _2 name]} return
    set larger [$::db findMaster $name]
    if {$larger eq "NULL" || [get_property [lindex [get_lib_cells $name] 0] dont_use]} return
    set buffer [$::db findMaster sky130_fd_sc_hd__buf_2]
    if {[$larger getWidth] - [$master getWidth] <= [$buffer getWidth]} {return $larger}
}

proc buffer_for {net} {
    set load [expr {[$net capacitance [sta::cmd_corner] max] * 1e12}]
    dict for {cell most} $::BUFFER_LOADS {
        if {$load <= $most} {return [$::db findMaster sky130_fd_sc_hd__$cell]}
    }
}

# The net keeps its name and its loads. `insert_buffer` would go over every cell at each call.
proc buffer_after {output master} {
    set gate [$output getInst]
    set name [$gate getName]_[[$output getMTerm] getName]_drive
    while {[$::block findInst $name] ne "NULL"} {append name _}
    set buffer [odb::dbInst_create $::block $master $name]
    $buffer setLocation {*}[$gate getLocation]
    $buffer setPlacementStatus PLACED
    set far [$output getNet]
    set near [odb::dbNet_create $::block ${name}_net]
    $output connect $near
    [$buffer findITerm A] connect $near
    [$buffer findITerm X] connect $far
}

# The outputs that use more than this share of the limit on slews, each with the command to mend it.
proc weak_gates {share} {
    set limit [expr {$share * $::env(MAX_TRANSITION_CONSTRAINT)}]
    set cures {}
    sta::find_delays ;# A pin's property does not ask for this.
    foreach pin [get_pins -filter "direction == output" *] {
        if {[set slew [slew_of $pin]] <= $limit} continue
        set output [sta::sta_to_db_pin $pin]
        set gate [$output getInst]
        if {[[$output getNet] isDoNotTouch]} continue
        if {[regexp {buf_|dlclk} [[$gate getMaster] getName]]} continue
        if {$slew < $::DOUBLED_DRIVE * $limit && [set larger [doubled [$gate getMaster]]] ne ""} {
            dict set cures $output [list $gate swapMaster $larger]
        } else {
            dict set cures $output [list buffer_after $output [buffer_for [$pin net]]]
        }
    }
    puts "[dict size $cures] gates are too weak for their nets"
    return $cures
}

proc strengthen {cures} {
    foreach cure [dict values $cures] {{*}$cure}
}
