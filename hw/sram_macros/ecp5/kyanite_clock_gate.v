// The clock gate on Lattice ECP5: the buffer of a primary clock network, with its enable.
module kyanite_clock_gate (
    input  wire clk,
    input  wire enable,
    output wire gated
);
  DCCA gate (.CLKI(clk), .CE(enable), .CLKO(gated));
endmodule
