# A macro's inputs allow half the slew of a cell's and have tiny gates, and its outputs are weak. A
# buffer beside each pin meets the slew and antenna limits whatever the wire beyond it does.

source $::env(SCRIPTS_DIR)/openroad/common/io.tcl
read_current_odb

# Puts a cell between a pin and its net, `distance` nanometres from the pin towards the logic.
proc interpose {pin cell name distance} {
    lassign [$pin getAvgXY] found x y
    set on_the_east [expr {$x > [[[$pin getInst] getBBox] xMin] + 1000}]
    set master [$::db findMaster sky130_fd_sc_hd__$cell]
    set buffer [odb::dbInst_create $::block $master $name]
    $buffer setLocation [expr {$on_the_east ? $x + $distance : $x - $distance - [$master getWidth]}] $y
    $buffer setPlacementStatus PLACED

    set far [$pin getNet]
    set near [odb::dbNet_create $::block ${name}_net]
    $near setSigType [$far getSigType]
    $pin connect $near
    lassign [expr {[$pin isInputSignal] ? [list $far $near] : [list $near $far]}] in out
    [$buffer findITerm A] connect $in
    [$buffer getFirstOutput] connect $out
    return $buffer
}

# Doubles a cell's drive with another beside it.
proc twin {cell} {
    set other [odb::dbInst_create $::block [$cell getMaster] [$cell getName]_twin]
    lassign [$cell getLocation] x y
    $other setLocation $x [expr {$y + [[$cell getMaster] getHeight]}]
    $other setPlacementStatus PLACED
    foreach pin {A Y} {[$other findITerm $pin] connect [[$cell findITerm $pin] getNet]}
    return $other
}

set strongest {}
foreach macro [$::block getInsts] {
    if {![$macro isBlock]} continue
    foreach pin [$macro getITerms] {
        set name [[$pin getMTerm] getName]
        if {[[$pin getNet] isSpecial]} continue
        set stem [$macro getName]_[string map {[ _ ] {}} $name]
        if {$name in {clk rstb}} {
            # These load their driver with up to 0.46 pF. At the slow corner that is too much for
            # any one cell.
            interpose $pin clkinv_8 ${stem}_first 26000
            set second [interpose $pin clkinv_16 ${stem}_second 12000]
            lappend strongest $second [twin $second]
            foreach stage {first second} {[$::block findNet ${stem}_${stage}_net] setDoNotTouch 1}
        } else {
            interpose $pin buf_2 ${stem}_buffer 12000
            [$pin getNet] setDoNotTouch 1
        }
    }
}

# A cell gets its supplies only while it may still be touched.
source $::env(SCRIPTS_DIR)/openroad/common/set_power_nets.tcl
set_global_connections
foreach inverter $strongest {$inverter setDoNotTouch 1}
write_views
