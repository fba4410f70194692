// The clock, the reset and the console of litex_system.py.
module litex_bench;
  localparam MOST_CYCLES = 2_000_000;

  reg clk = 0, running = 1;
  integer cycles = 0;
  wire prints, finishes;
  wire [7:0] value;

  // One cycle of reset, which is all that LiteX promises.
  litex_system system (
      .sys_clk(clk),
      .sys_rst(cycles == 0),
      .prints(prints),
      .finishes(finishes),
      .value(value)
  );

  initial while (running) #5 clk = !clk;

  always @(posedge clk) begin
    cycles <= cycles + 1;
    if (prints) $write("%c", value);
    if (finishes) begin
      $display("The firmware ended with status %0d after %0d cycles.", value, cycles);
      running <= 0;
    end
    if (cycles == MOST_CYCLES) $fatal(1, "the firmware does not finish");
  end
endmodule
