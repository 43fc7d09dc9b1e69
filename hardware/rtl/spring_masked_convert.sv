// From shares of an exponent e modulo 256 to additive shares of 3^e modulo 257.
//
// The powers m_d = 3^(e_d) are multiplicative shares. Start from the additive sharing
// (m_0, 0, .., 0); for each further m_d, add a sharing of zero and multiply each share by m_d.
//
// Order:        Shares - 1. Any Shares - 1 outputs are uniform over all of Z_257, and no logic
//               between registers sees more than one m_d and one additive share.
// Latency:      convert_latency(Shares) = 3 Shares - 2 beats; a new input on every beat.
// Random bits:  16 (Shares - 1)^2 a beat.
// Assumptions:  The input is a uniform sharing. Each 16-bit field of rnd_i is uniform over
//               0..0xfffe and used once. Synthesis does not move the registers.
module spring_masked_convert
  import spring_pkg::*;
#(
    parameter int Shares = 2
) (
    input  logic                                     clk_i,
    input  logic                                     beat_i,
    input  exponent_t [Shares-1:0]                   exponent_i,
    input  logic      [Shares-1:1][Shares-1:1][15:0] rnd_i,
    output residue_t  [Shares-1:0]                   power_o
);

  // For x in 0..65536, where 65536 = 1.
  function automatic residue_t reduce(logic [16:0] x);
    return subtract({1'b0, x[7:1], x[0] | x[16]}, {1'b0, x[15:8]});
  endfunction

  for (genvar d = 0; d < Shares; d++) begin : g_factor
    exponent_t exponent;
    residue_t factor;
    residue_t [Shares-1:0] product;  // shares of m_0 .. m_d

    spring_delay #(
        .Width(8),
        .Depth(d == 0 ? 0 : 3 * d - 2)
    ) u_wait (
        .clk_i,
        .enable_i(beat_i),
        .data_i  (exponent_i[d]),
        .data_o  (exponent)
    );

    spring_power u_power (
        .clk_i,
        .enable_i  (beat_i),
        .exponent_i(exponent),
        .power_o   (factor)
    );

    if (d == 0) begin : g_first
      assign product = (9 * Shares)'(factor);
    end else begin : g_multiply
      residue_t [Shares-1:0] zero, zero_q, masked_q, product_q;
      logic [Shares-1:0][16:0] wide_q;

      always_comb begin
        zero[0] = '0;
        for (int j = 1; j < Shares; j++) begin
          zero[j] = reduce({1'b0, rnd_i[d][j]});
          zero[0] = subtract(zero[0], zero[j]);
        end
      end

      // masked_q must be fully reduced: the size of an unreduced difference would show m_0.
      always_ff @(posedge clk_i) begin
        if (beat_i) begin
          zero_q <= zero;
          for (int j = 0; j < Shares; j++) begin
            masked_q[j]  <= subtract(g_factor[d-1].product[j], zero_q[j]);
            wide_q[j]    <= 17'(masked_q[j]) * 17'(factor);
            product_q[j] <= reduce(wide_q[j]);
          end
        end
      end

      assign product = product_q;
    end
  end

  assign power_o = g_factor[Shares-1].product;

endmodule
