// From additive shares of v modulo 257 to XOR shares of the bit (65 <= v <= 192).
//
// Each share is rescaled, on its own, from modulus 257 to modulus 2^W, with W = 8 + M:
//   y = 2^M v - floor(v / 2^(8 - M)) = v 2^W / 257 + error,  -2^(M - 7.9) < error < 1.
// The two edges of the interval are half a turn apart, give or take 2^W / 514, about 2^(M - 1),
// which is room for the errors of 2^(M - 1) shares. So the bit is the top bit of the sum of the y
// and an offset. A masked adder finds it: carry-save layers, then a pipelined ripple carry.
//
// Order:        Shares - 1, for 2 to 5 shares. Shares meet only in spring_masked_majority.
// Latency:      round_latency(Shares) = Shares - 1 + W beats; a new input on every beat.
// Random bits:  Shares (Shares - 1)^2 (W - 1) a beat.
// Assumptions:  Any Shares - 1 inputs are independent of v. rnd_i is uniform and used once.
//               Synthesis does not move the registers.
module spring_masked_round
  import spring_pkg::*;
#(
    parameter  int Shares    = 2,
    localparam int LayerBits = round_random_bits(Shares) / (Shares - 1)
) (
    input  logic                                     clk_i,
    input  logic                                     beat_i,
    input  coefficient_t [Shares-1:0]                coefficient_i,
    input  logic         [Shares-1:1][LayerBits-1:0] rnd_i,
    output logic         [Shares-1:0]                bit_o
);

  localparam int W = round_width(Shares);
  localparam int M = W - 8;

  // Takes 257 2^(M - 2), which lies between the images of 64 and 65, to half a turn.
  localparam logic [W-1:0] Offset = W'((1 << (W - 1)) - (257 << (M - 2)));

  typedef logic [Shares-1:0][W-1:0] word_t;
  typedef logic [Shares-1:0][W-2:0] carries_t;

  function automatic carries_t without_top(word_t word);
    for (int d = 0; d < Shares; d++) without_top[d] = word[d][W-2:0];
  endfunction

  function automatic word_t doubled(carries_t carries);
    for (int d = 0; d < Shares; d++) doubled[d] = {carries[d], 1'b0};
  endfunction

  // After addend d, sum + carry = y_0 + .. + y_d.
  for (genvar d = 0; d < Shares; d++) begin : g_addend
    logic [W-1:0] scaled, y;
    word_t addend, sum, carry;

    assign scaled = (W'(coefficient_i[d]) << M) - W'(W'(coefficient_i[d]) >>> (8 - M)) +
        (d == 0 ? Offset : '0);

    spring_delay #(
        .Width(W),
        .Depth(d < 2 ? 1 : d - 1)
    ) u_wait (
        .clk_i,
        .enable_i(beat_i),
        .data_i  (scaled),
        .data_o  (y)
    );

    // y_d is already an XOR sharing of itself, with zero in the other shares.
    assign addend = word_t'(y) << (W * d);

    if (d < 2) begin : g_first_two
      assign sum   = g_addend[0].addend;
      assign carry = d == 0 ? '0 : addend;
    end else begin : g_carry_save
      word_t sum_q;
      carries_t carries;

      always_ff @(posedge clk_i) begin
        if (beat_i) sum_q <= g_addend[d-1].sum ^ g_addend[d-1].carry ^ addend;
      end

      spring_masked_majority #(
          .Shares(Shares),
          .Width (W - 1)
      ) u_majority (
          .clk_i,
          .beat_i,
          .a_i       (without_top(g_addend[d-1].sum)),
          .b_i       (without_top(g_addend[d-1].carry)),
          .c_i       (without_top(addend)),
          .rnd_i     (rnd_i[d]),
          .majority_o(carries)
      );

      assign sum   = sum_q;
      assign carry = doubled(carries);
    end

    if (d == 0) begin : g_unused
      logic unused_pair;
      assign unused_pair = ^{sum, carry};
    end
  end

  // The ripple: bit i of both words is delayed by i beats, to meet the carry out of bit i - 1.
  word_t left, right, carry_in;
  carries_t carry_out;

  for (genvar d = 0; d < Shares; d++) begin : g_share
    logic [W-1:0] sum, carry;
    logic bit_q;

    assign sum = g_addend[Shares-1].sum[d];
    assign carry = g_addend[Shares-1].carry[d];
    assign left[d][0] = sum[0];
    assign right[d][0] = carry[0];

    for (genvar i = 1; i < W; i++) begin : g_skew
      logic [W-1:i] left_q, right_q;

      if (i == 1) begin : g_first
        always_ff @(posedge clk_i) if (beat_i) {left_q, right_q} <= {sum[W-1:1], carry[W-1:1]};
      end else begin : g_later
        always_ff @(posedge clk_i) begin
          if (beat_i) {left_q, right_q} <= {g_skew[i-1].left_q[W-1:i], g_skew[i-1].right_q[W-1:i]};
        end
      end

      assign left[d][i]  = left_q[i];
      assign right[d][i] = right_q[i];
    end

    always_ff @(posedge clk_i) if (beat_i) bit_q <= left[d][W-1] ^ right[d][W-1] ^ carry_in[d][W-1];
    assign bit_o[d] = bit_q;
  end

  assign carry_in = doubled(carry_out);

  spring_masked_majority #(
      .Shares(Shares),
      .Width (W - 1)
  ) u_ripple (
      .clk_i,
      .beat_i,
      .a_i       (without_top(left)),
      .b_i       (without_top(right)),
      .c_i       (without_top(carry_in)),
      .rnd_i     (rnd_i[1]),
      .majority_o(carry_out)
  );

endmodule
