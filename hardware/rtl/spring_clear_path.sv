// From the subset sum to output words, unmasked: exponent tables, interpolation, and then either
// rounding and the BCH code or rejection sampling. Shares, if any, are joined at the entrance.
module spring_clear_path
  import spring_pkg::*;
#(
    parameter int Shares    = 1,
    parameter bit Rejection = 1'b0
) (
    input  logic                                clk_i,
    input  logic                                step_i,
    input  logic                                restart_i,
    input  tag_t                                tag_i,
    input  exponent_t [Shares-1:0][RowSize-1:0] row_i,
    output logic                                valid_o,
    output logic      [                   63:0] word_o,
    output logic                                block_done_o,
    output logic                                starved_o
);

  value_t [RowSize-1:0] values;
  coefficient_t [RowSize-1:0] coefficients;
  tag_t values_tag, coefficients_tag;

  for (genvar l = 0; l < RowSize; l++) begin : g_entry
    exponent_t exponent;

    if (Shares == 1) begin : g_whole
      assign exponent = row_i[0][l];
    end else begin : g_unmask
      exponent_t joined, joined_q;
      always_comb begin
        joined = '0;
        for (int d = 0; d < Shares; d++) joined += row_i[d][l];
      end
      always_ff @(posedge clk_i) if (step_i) joined_q <= joined;
      assign exponent = joined_q;
    end

    spring_power #(
        .AsValue(1'b1)
    ) u_power (
        .clk_i,
        .enable_i  (step_i),
        .exponent_i(exponent),
        .power_o   (values[l])
    );
  end

  spring_delay #(
      .Width($bits(tag_t)),
      .Depth(Shares == 1 ? 1 : 2)
  ) u_values_tag (
      .clk_i,
      .enable_i(step_i),
      .data_i  (tag_i),
      .data_o  (values_tag)
  );

  spring_interpolate u_interpolate (
      .clk_i,
      .step_i,
      .tag_i         (values_tag),
      .values_i      (values),
      .tag_o         (coefficients_tag),
      .coefficients_o(coefficients)
  );

  if (Rejection) begin : g_rs
    spring_rs u_rs (
        .clk_i,
        .step_i,
        .restart_i,
        .tag_i         (coefficients_tag),
        .coefficients_i(coefficients),
        .valid_o,
        .word_o,
        .block_done_o,
        .starved_o
    );
  end else begin : g_bch
    logic [RowSize-1:0] rounded;

    // A multiple of 64 rounds to 1 if it is 128 or 192, and anything else if it lies between 64
    // and 192. The low byte is enough: -15..-1 and 256..271 round to 0 either way.
    always_comb begin
      for (int l = 0; l < RowSize; l++) begin
        rounded[l] = coefficients[l][7] ^ (coefficients[l][6] && |coefficients[l][5:0]);
      end
    end

    spring_bch u_bch (
        .clk_i,
        .step_i,
        .tag_i  (coefficients_tag),
        .bits_i (rounded),
        .valid_o,
        .block_o(word_o)
    );

    logic unused_restart;
    assign unused_restart = restart_i;
    assign block_done_o   = valid_o;
    assign starved_o      = 1'b0;
  end

endmodule
