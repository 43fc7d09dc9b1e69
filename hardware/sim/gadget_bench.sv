// Each masking gadget on its own, between vectors of 16-bit fields: the shares come first, and
// then the random bits.
module gadget_bench
  import spring_pkg::*;
#(
    parameter int Shares = 2
) (
    input  logic              clk_i,
    input  logic [ 2:0]       gadget_i,  // refresh, convert, round, majority, shuffle
    input  logic [63:0][15:0] fields_i,
    output logic [ 7:0][15:0] fields_o
);

  exponent_t [Shares-1:0] exponent, refreshed;
  exponent_t [Shares-1:1] masks;
  residue_t [Shares-1:0] converted;
  coefficient_t [Shares-1:0] coefficient;
  logic [Shares-1:0] a, b, c, rounded, majority;
  logic [16*(64-Shares)-1:0] rnd;
  logic [2:0] row;

  logic unused_rnd;
  assign rnd = fields_i[63:Shares];
  assign unused_rnd = ^rnd;

  for (genvar d = 0; d < Shares; d++) begin : g_input
    assign exponent[d] = fields_i[d][7:0];
    assign coefficient[d] = fields_i[d][9:0];
    assign {c[d], b[d], a[d]} = fields_i[d][2:0];
  end

  for (genvar d = 1; d < Shares; d++) begin : g_mask
    assign masks[d] = rnd[16*(d-1)+:8];
  end

  spring_refresh #(Shares) u_refresh (
      .shares_i(exponent),
      .rnd_i   (masks),
      .shares_o(refreshed)
  );

  spring_masked_convert #(Shares) u_convert (
      .clk_i,
      .beat_i    (gadget_i == 1),
      .exponent_i(exponent),
      .rnd_i     (rnd[16*convert_residues(Shares)-1:0]),
      .power_o   (converted)
  );

  spring_masked_round #(Shares) u_round (
      .clk_i,
      .beat_i       (gadget_i == 2),
      .coefficient_i(coefficient),
      .rnd_i        (rnd[round_random_bits(Shares)-1:0]),
      .bit_o        (rounded)
  );

  spring_masked_majority #(Shares) u_majority (
      .clk_i,
      .beat_i    (gadget_i == 3),
      .a_i       (a),
      .b_i       (b),
      .c_i       (c),
      .rnd_i     (rnd[Shares*(Shares-1)-1:0]),
      .majority_o(majority)
  );

  spring_shuffle u_shuffle (
      .clk_i,
      .step_i    (gadget_i == 4),
      .position_i(fields_i[0][2:0]),
      .rnd_i     (fields_i[1]),
      .row_o     (row)
  );

  always_comb begin
    fields_o = '0;
    for (int d = 0; d < Shares; d++) begin
      case (gadget_i)
        0: fields_o[d] = 16'(refreshed[d]);
        1: fields_o[d] = 16'(converted[d]);
        2: fields_o[d] = 16'(rounded[d]);
        3: fields_o[d] = 16'(majority[d]);
        default: fields_o[d] = 16'(row);
      endcase
    end
  end

endmodule
