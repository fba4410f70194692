// A Wishbone host that plays the file +script=FILE to the wrapper and prints what it reads.
// A line of the file is four hexadecimal numbers: action, address, byte selects, data.
`timescale 1ns / 1ps
module gate_level_bench;
  localparam WRITE = 0, READ = 1, AWAIT_INTERRUPT = 2;
  localparam ACK_CYCLES = 32;

  reg clk = 0, rst_n = 0, request = 0, write = 0;
  reg  [16:0] address = 0;
  reg  [ 3:0] select = 0;
  reg  [31:0] data = 0;
  wire [31:0] answer;
  wire [ 2:0] interrupts;
  wire ack;
  wire irq = interrupts[0];
  integer awaited = 0;

  user_project_wrapper chip (
      .wb_clk_i(clk), .wb_rst_i(!rst_n), .wbs_cyc_i(request), .wbs_stb_i(request),
      .wbs_we_i(write), .wbs_adr_i(32'h30000000 | address), .wbs_sel_i(select), .wbs_dat_i(data),
      .wbs_dat_o(answer), .wbs_ack_o(ack), .user_irq(interrupts)
  );

  // gate_level.py writes this file.
  `include "power_up.vh"

  always #10 clk = !clk;

  task fail(input [8*40-1:0] reason);
    begin
      $display("failed: %0s at address %h in cycle %0d", reason, address, $time / 20);
      $finish;
    end
  endtask

  // The host acts on falling edges, clear of the cells' unit delays.
  reg [8*1024-1:0] path;
  integer script, action, waited;
  initial begin
    if ($value$plusargs("script=%s", path)) script = $fopen(path, "r");
    repeat (4) @(negedge clk);
    rst_n = 1;
    while ($fscanf(script, "%h %h %h %h", action, address, select, data) == 4) begin
      if (action == AWAIT_INTERRUPT) begin
        for (waited = 0; irq === 0 && waited < data; waited = waited + 1) @(negedge clk);
        if (irq !== 1) fail(irq === 0 ? "no interrupt" : "irq is unknown");
        awaited = awaited + 1;
      end else begin
        write = action == WRITE;
        request = 1;
        @(negedge clk);
        for (waited = 0; ack === 0 && waited < ACK_CYCLES; waited = waited + 1) @(negedge clk);
        if (ack !== 1) fail(ack === 0 ? "no acknowledgement" : "wb_ack_o is unknown");
        if (action == READ) $display("read %h", answer);
        @(negedge clk);
        request = 0;
      end
    end
    $finish;
  end
endmodule

// Stands in for the library's flip-flop, which starts unknown.
module random_flip_flop (input CLK, D, output reg Q);
  initial Q = $random;
  always @(posedge CLK) Q <= #1 D;
endmodule
