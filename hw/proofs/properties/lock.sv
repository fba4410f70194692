// A locked core shows the bus nothing from a closed region, and takes no write there.
//
// "Locked" is here that the pattern lies in its flip-flops, which is true through a reset too.

module lock import kinds::*; (input CLK, RST_N);
  localparam PATTERN = 24'h4c434b;
  localparam PC = 7, FLAGS = 11, RESULT_STREAM = 13, SCALARS = 16, LAST_SCALAR = 31;

  wire locked = mkCore.host.lock_pattern == PATTERN;
  wire [1:0] stage = mkCore.host.stage;

  // The proof of each slave shows this.
  wire given_requests_wait_their_turn = !mkCore.EN_bus_request || stage == FREE;

  request_t request;
  always @(posedge CLK) if (mkCore.EN_bus_request) request <= mkCore.bus_request_next;
  wire [14:0] word = request.address[16:2];
  wire in_data = request.address[16:14] == 1;
  wire is_public = word < 64
      && !(word == PC || (word >= FLAGS && word <= RESULT_STREAM)
          || (word >= SCALARS && word <= LAST_SCALAR));

  wire is_hosts_call = run.phase == PAUSED && !run.serving && !run.call.in_polynomials;
  wire [3:0] in_window;
  for (genvar i = 0; i < 4; i++) begin : each
    wire [15:0] position = {request.address[13:2], 2'(i)};
    assign in_window[i] = is_hosts_call && in_data && position >= run.call.address
        && position < 16'(run.call.address) + run.call.count;
  end

  // The bytes that a read may show, from the cycle after its access.
  reg [3:0] open;
  reg [31:0] data_before;
  reg answers, was_locked, was_wiped;
  always @(posedge CLK) begin
    if (stage == ACCESSING) open <= !locked || is_public ? '1 : delivers(run.call) ? in_window : '0;
    answers <= run.powered && stage == CAPTURING;  // even if a reset has cut the read short
    data_before <= mkCore.bus_data;
    was_locked <= run.powered && locked;
    was_wiped <= run.wipe_ends && run.scope == EVERYTHING;
  end
  wire [31:0] open_bits = {{8{open[3]}}, {8{open[2]}}, {8{open[1]}}, {8{open[0]}}};

  // Each request to a memory begins with the bits for valid and write.
  wire code_is_written = &mkCore.host_code_request[45:44];
  wire twiddles_are_written = &mkCore.host_twiddles_request[25*`LANES+OFFSET_BITS+:2];
  wire polynomials_are_written = &mkCore.host_polys_request[25*`LANES+OFFSET_BITS+3+:2];
  wire data_is_written = &mkCore.host_data_request[84:83];
  wire [10:0] data_word = mkCore.host_data_request[82:72];
  wire [7:0] data_mask = mkCore.host_data_request[71:64];
  wire [7:0] window_mask = request.address[2] ? {in_window, 4'b0} : {4'b0, in_window};
  wire fills_window = !delivers(run.call) && data_word == request.address[13:3]
      && (data_mask & ~window_mask) == 0;

  wire holds_closed_bytes_read_as_zero = !answers || (mkCore.bus_data & ~open_bits) == 0;
  wire holds_nothing_shows_between_reads =
      !run.has_past || answers || mkCore.bus_data == data_before || mkCore.bus_data == 0;
  wire holds_only_the_wiper_writes_elsewhere = !locked
      || !(code_is_written || twiddles_are_written || polynomials_are_written)
      || (run.wiping && mkCore.host_code_request[31:0] == 0);
  wire holds_data_is_written_only_in_a_window = !locked || !data_is_written || run.serving
      || fills_window || (mkCore.host_data_request[63:0] == 0 && data_word < wipe_ends.mark);
  wire holds_only_a_whole_wipe_unlocks = !was_locked || locked || was_wiped;
  wire holds_only_entries_run = !locked
      || !(run.phase == RUNNING || run.phase == PAUSED || run.phase == QUEUED)
      || (mkCore.host.supervisor_entered[9]
          && mkCore.host.supervisor_entered[7:0] < mkCore.host.lock_entries);

  wire holds_guard_knows = mkCore.host.lock_patternIsNew
      ? stage == FREE && !mkCore.host.lock_isLocked && !run.wipe_ends
      : mkCore.host.lock_isLocked == locked;
  wire holds_request_is_kept = stage == FREE || (mkCore.host.current == request
      && (stage == ACCESSING || !request.write));
  wire holds_window_is_the_calls = run.phase != PAUSED || mkCore.host.window[47:16] == {
      run.call.in_polynomials, run.call.address, 16'(run.call.address) + run.call.count,
      delivers(run.call)};
  wire holds_mask_is_kept = stage != CAPTURING || (mkCore.host.bytesRead & ~open) == 0;

  wire seen_the_lock_end = was_locked && !locked;
  wire seen_a_closed_read = locked && stage == ANSWERING && in_data && open == 0;
  wire seen_a_delivery = locked && stage == ANSWERING && in_data && mkCore.bus_data != 0;
endmodule

bind mkCore lock lock (.*);
