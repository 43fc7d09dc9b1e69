// From the shared subset sum to output blocks, in shares throughout.
//
// The linear parts exist once for each share and take a row a step. The two gadgets exist Lanes
// times and take Lanes entries a beat, so a step is 16 / Lanes beats.
//
// Order:        Shares - 1. Shares meet only in the gadgets, and in word_o, which is public.
// Latency:      A pass, some 17 steps, and the gadgets' latencies rounded up to whole steps.
// Random bits:  Lanes times those of spring_masked_convert and spring_masked_round, each beat.
// Assumptions:  Those of the two gadgets.
module spring_masked_path
  import spring_pkg::*;
#(
    parameter  int Shares      = 2,
    parameter  int Lanes       = 4,
    localparam int Beats       = RowSize / Lanes,
    localparam int BeatBits    = Beats > 1 ? $clog2(Beats) : 1,
    localparam int ConvertBits = 16 * convert_residues(Shares),
    localparam int RoundBits   = round_random_bits(Shares)
) (
    input  logic                                   clk_i,
    input  logic                                   beat_i,
    input  logic      [BeatBits-1:0]               beat_index_i,
    input  logic                                   step_i,
    input  logic      [Lanes-1:0][ConvertBits-1:0] convert_rnd_i,
    input  logic      [Lanes-1:0][RoundBits-1:0]   round_rnd_i,
    input  tag_t                                   tag_i,
    input  exponent_t [Shares-1:0][RowSize-1:0]    row_i,
    output logic                                   valid_o,
    output logic      [63:0]                       word_o
);

  localparam int ConvertSteps = (convert_latency(Shares) + Beats - 1) / Beats;
  localparam int RoundSteps = (round_latency(Shares) + Beats - 1) / Beats;

  // The gadgets' inputs and outputs.
  exponent_t [Lanes-1:0][Shares-1:0] exponent;
  residue_t [Lanes-1:0][Shares-1:0] residue;
  coefficient_t [Lanes-1:0][Shares-1:0] coefficient;
  logic [Lanes-1:0][Shares-1:0] rounded;

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    spring_masked_convert #(
        .Shares(Shares)
    ) u_convert (
        .clk_i,
        .beat_i,
        .exponent_i(exponent[l]),
        .rnd_i     (convert_rnd_i[l]),
        .power_o   (residue[l])
    );

    spring_masked_round #(
        .Shares(Shares)
    ) u_round (
        .clk_i,
        .beat_i,
        .coefficient_i(coefficient[l]),
        .rnd_i        (round_rnd_i[l]),
        .bit_o        (rounded[l])
    );
  end

  tag_t values_tag, bits_tag;
  tag_t [Shares-1:0] coefficients_tag;
  logic [Shares-1:0] valid;
  logic [Shares-1:0][63:0] block;

  for (genvar d = 0; d < Shares; d++) begin : g_share
    value_t [Lanes-1:0] value_slice;
    value_t [RowSize-1:0] values;
    coefficient_t [RowSize-1:0] coefficients;
    logic [Lanes-1:0] bit_slice;
    logic [RowSize-1:0] bits;

    for (genvar l = 0; l < Lanes; l++) begin : g_lane
      exponent_t exponent_by_beat[Beats];
      coefficient_t coefficient_by_beat[Beats];

      for (genvar b = 0; b < Beats; b++) begin : g_beat
        assign exponent_by_beat[b]    = row_i[d][Lanes*b+l];
        assign coefficient_by_beat[b] = coefficients[Lanes*b+l];
      end

      assign exponent[l][d]    = exponent_by_beat[beat_index_i];
      assign coefficient[l][d] = coefficient_by_beat[beat_index_i];
      assign value_slice[l]    = to_value(residue[l][d]);
      assign bit_slice[l]      = rounded[l][d];
    end

    spring_gather #(
        .Width(9 * Lanes),
        .Beats(Beats),
        .Wait (ConvertSteps * Beats - convert_latency(Shares))
    ) u_gather_values (
        .clk_i,
        .beat_i,
        .slice_i(value_slice),
        .row_o  (values)
    );

    spring_interpolate u_interpolate (
        .clk_i,
        .step_i,
        .tag_i         (values_tag),
        .values_i      (values),
        .tag_o         (coefficients_tag[d]),
        .coefficients_o(coefficients)
    );

    spring_gather #(
        .Width(Lanes),
        .Beats(Beats),
        .Wait (RoundSteps * Beats - round_latency(Shares))
    ) u_gather_bits (
        .clk_i,
        .beat_i,
        .slice_i(bit_slice),
        .row_o  (bits)
    );

    spring_bch u_bch (
        .clk_i,
        .step_i,
        .tag_i  (bits_tag),
        .bits_i (bits),
        .valid_o(valid[d]),
        .block_o(block[d])
    );
  end

  spring_delay #(
      .Width($bits(tag_t)),
      .Depth(ConvertSteps)
  ) u_values_tag (
      .clk_i,
      .enable_i(step_i),
      .data_i  (tag_i),
      .data_o  (values_tag)
  );

  spring_delay #(
      .Width($bits(tag_t)),
      .Depth(RoundSteps)
  ) u_bits_tag (
      .clk_i,
      .enable_i(step_i),
      .data_i  (coefficients_tag[0]),
      .data_o  (bits_tag)
  );

  assign valid_o = valid[0];

  always_comb begin
    word_o = '0;
    for (int d = 0; d < Shares; d++) word_o ^= block[d];
  end

  // The shares move in lockstep.
  logic unused_copies;
  assign unused_copies = ^{coefficients_tag[Shares-1:1], valid[Shares-1:1]};

endmodule
