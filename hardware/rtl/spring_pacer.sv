// Decides when the pipeline moves, and holds the random word for each move.
//
// On a beat the masking gadgets advance and use up rnd_o. On a step, every Beats-th beat, the
// rows advance too. Without room for output or a fresh word, everything stands still. A wipe
// waits for neither.
//
// The word's lowest Residues 16-bit fields become residues modulo 257. Since 65535 = 255 * 257,
// they are exactly uniform once 0xffff is left out, so a word with such a field is thrown away.
module spring_pacer #(
    parameter  int Beats      = 1,
    parameter  bit Masked     = 1'b0,
    parameter  int RandomBits = 1,
    parameter  int Residues   = 0,
    localparam int BeatBits   = Beats > 1 ? $clog2(Beats) : 1
) (
    input  logic                  clk_i,
    input  logic                  rst_ni,
    input  logic                  wipe_i,
    input  logic                  wiping_i,
    input  logic                  running_i,
    input  logic                  room_i,
    input  logic                  rnd_valid_i,
    output logic                  rnd_ready_o,
    input  logic [RandomBits-1:0] rnd_i,
    output logic [RandomBits-1:0] rnd_o,
    output logic                  beat_o,
    output logic [  BeatBits-1:0] beat_index_o,
    output logic                  step_o
);

  logic fresh;

  assign beat_o = wiping_i || running_i && room_i && fresh;
  assign step_o = beat_o && beat_index_o == BeatBits'(Beats - 1);

  if (Beats > 1) begin : g_beats
    logic [BeatBits-1:0] index_q;
    always_ff @(posedge clk_i) begin
      if (wipe_i) index_q <= '0;
      else if (beat_o) index_q <= index_q + 1'b1;
    end
    assign beat_index_o = index_q;
  end else begin : g_one_beat
    logic unused_wipe;
    assign unused_wipe  = wipe_i;
    assign beat_index_o = '0;
  end

  if (Masked) begin : g_masked
    logic [RandomBits-1:0] rnd_q;
    logic fresh_q, biased;

    always_comb begin
      biased = 1'b0;
      for (int i = 0; i < Residues; i++) biased |= &rnd_i[16*i+:16];
    end

    // rnd_q has no reset: zero masks would expose the rows that a wipe flushes out.
    always_ff @(posedge clk_i) begin
      if (rnd_ready_o && rnd_valid_i) rnd_q <= rnd_i;
      if (!rst_ni) fresh_q <= 1'b0;
      else if (rnd_ready_o) fresh_q <= rnd_valid_i && !biased;
    end

    assign fresh       = fresh_q;
    assign rnd_ready_o = !fresh_q || beat_o;
    assign rnd_o       = rnd_q;
  end else begin : g_unmasked
    logic unused_inputs;
    assign unused_inputs = ^{clk_i, rst_ni, rnd_valid_i, rnd_i};
    assign fresh         = 1'b1;
    assign rnd_ready_o   = 1'b0;
    assign rnd_o         = '0;
  end

endmodule
