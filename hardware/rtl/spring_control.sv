// Turns commands into passes over the key, and raises the errors.
//
// A command first seeks: one pass for each s_i, added or not, and then one for a, which completes
// the first block. A stream goes on with one pass a block. An evaluation visits all K units, so
// its timing hides its input; a stream's input is public, and its seek ends at the highest set bit.
module spring_control
  import spring_pkg::*;
#(
    parameter  int K           = 64,
    localparam int CounterBits = counter_bits(K),
    localparam int UnitBits    = $clog2(K) + 1
) (
    input  logic                     clk_i,
    input  logic                     rst_ni,
    // spring_core's ports.
    input  logic                     cmd_valid_i,
    output logic                     cmd_ready_o,
    input  command_e                 cmd_op_i,
    input  logic     [        K-1:0] cmd_data_i,
    output logic                     busy_o,
    output error_e                   error_o,
    output logic     [CounterBits:0] next_block_o,
    // The key.
    output logic                     wipe_o,
    input  logic                     wiping_i,
    input  logic                     key_loaded_i,
    // The pipeline's head. tag_o.row counts 0..7.
    output logic                     running_o,
    input  logic                     step_i,
    output tag_t                     tag_o,
    output pass_t                    pass_o,
    output logic     [ UnitBits-1:0] unit_o,
    // Its tail.
    input  logic                     block_done_i,
    input  logic                     starved_i,
    input  logic                     out_valid_i
);

  typedef enum logic [2:0] {
    Idle,
    Seek,
    Count,
    Drain,   // blocks are still in the pipeline
    Deliver  // words are still in the output buffer
  } state_e;

  localparam logic [UnitBits-1:0] UnitA = UnitBits'(K);

  state_e state_q;
  error_e error_q;
  pass_t pass_q;
  logic [K-1:0] input_q;  // the bits that the seek has yet to visit
  logic [UnitBits-1:0] seek_unit_q, unit_q;
  logic [3:0] in_flight_q;
  logic [2:0] position_q;
  logic page_q, emit_q, running_q, streaming_q, ended_q, seek_over_q;

  // Commands.

  logic request, start, start_stream, stop;

  assign busy_o       = state_q != Idle || wiping_i;
  assign cmd_ready_o  = !busy_o || cmd_op_i == CmdStop || cmd_op_i == CmdWipe;
  assign request      = cmd_valid_i && !busy_o &&
                        (cmd_op_i == CmdEvaluate || cmd_op_i == CmdStream);
  assign start        = request && key_loaded_i;
  assign start_stream = start && cmd_op_i == CmdStream;
  assign stop         = cmd_valid_i && cmd_op_i == CmdStop;
  assign wipe_o       = cmd_valid_i && cmd_op_i == CmdWipe || !rst_ni;

  // What the next pass will be.

  logic boundary, seeks_s, seeks_a, counts, counter_ended, clears;
  logic [$clog2(CounterBits)-1:0] flipped_bit;

  assign boundary      = step_i && position_q == 3'd7;
  assign counter_ended = next_block_o[CounterBits];
  assign seeks_s       = state_q == Seek && !seek_over_q;
  assign seeks_a       = state_q == Seek && seek_over_q;
  assign counts        = state_q == Count && !counter_ended;

  spring_gray_counter #(
      .Width(CounterBits)
  ) u_counter (
      .clk_i,
      .load_i     (start_stream || !rst_ni),
      .count_i    (rst_ni ? cmd_data_i[CounterBits-1:0] : '0),
      .increment_i(boundary && (seeks_a && streaming_q || counts)),
      .count_o    (next_block_o),
      .bit_o      (flipped_bit),
      .clears_o   (clears)
  );

  always_ff @(posedge clk_i) begin
    // s_0 is always visited, which gives this flag a pass to settle in.
    seek_over_q <= state_q == Seek && seek_unit_q != 0 &&
        (seek_unit_q == UnitA || streaming_q && input_q == 0);

    if (wiping_i) begin
      input_q <= '0;
    end else if (start) begin
      input_q     <= cmd_data_i ^ (start_stream ? K'(cmd_data_i[CounterBits-1:1]) : '0);
      seek_unit_q <= '0;
      streaming_q <= start_stream;
    end else if (boundary && seeks_s) begin
      input_q     <= input_q >> 1;
      seek_unit_q <= seek_unit_q + 1'b1;
    end
  end

  // The pipeline rests at position 7, where a wipe also leaves it, so a command starts at once.
  always_ff @(posedge clk_i) begin
    if (wipe_o) {page_q, position_q} <= '1;
    else if (step_i) {page_q, position_q} <= {page_q, position_q} + 1'b1;

    if (wiping_i) begin
      pass_q <= '0;
      emit_q <= 1'b0;
      unit_q <= '0;
    end else if (boundary) begin
      pass_q <= '{
          read: seeks_s || seeks_a || counts,
          keep: seeks_s && seek_unit_q != 0 || seeks_a || counts,
          add: seeks_s && input_q[0] || seeks_a || counts,
          subtract: counts && clears
      };
      emit_q <= seeks_a || counts;
      unit_q <= seeks_s ? seek_unit_q : counts ? UnitBits'(flipped_bit) : UnitA;
    end

    if (wiping_i) in_flight_q <= '0;
    else if (step_i) in_flight_q <= in_flight_q + 4'(emit_q && position_q == 0) - 4'(block_done_i);
  end

  always_ff @(posedge clk_i) begin
    if (wipe_o) begin
      state_q   <= Idle;
      error_q   <= ErrNone;
      running_q <= 1'b0;
      ended_q   <= 1'b0;
    end else begin
      unique case (state_q)
        Idle: begin
          if (request) error_q <= key_loaded_i ? ErrNone : ErrNoKey;
          if (start) state_q <= Seek;
          running_q <= start;
          ended_q   <= 1'b0;
        end
        Seek: begin
          if (stop) state_q <= Drain;
          else if (boundary && seeks_a) state_q <= streaming_q ? Count : Drain;
        end
        Count: begin
          if (stop || starved_i || counter_ended) state_q <= Drain;
          ended_q <= counter_ended;
        end
        Drain: begin
          if (step_i && position_q == 3'd6 && !pass_q.read && in_flight_q == 0) begin
            state_q   <= Deliver;
            running_q <= 1'b0;
          end
        end
        default: begin
          // An error comes after the last good word.
          if (!out_valid_i) begin
            state_q <= Idle;
            error_q <= starved_i ? ErrEmptyBlocks : ended_q && !stop ? ErrCounterEnd : ErrNone;
          end
        end
      endcase
      // A stream that was stopped has not asked for more than there is.
      if (stop) ended_q <= 1'b0;
    end
  end

  assign error_o   = error_q;
  assign running_o = running_q;
  assign tag_o     = '{valid: emit_q, page: page_q, last: position_q == 3'd7, row: position_q};
  assign pass_o    = pass_q;
  assign unit_o    = unit_q;

endmodule
