// Adds a fresh sharing of zero to the shares of one exponent, modulo 256.
//
// Order:        Shares - 1. Any Shares - 1 outputs are uniform, whatever the inputs.
// Latency:      0. Register the outputs before they meet anything else.
// Random bits:  8 (Shares - 1) for each exponent.
// Assumptions:  rnd_i is uniform and used once. Output d depends on no input share but d.
module spring_refresh
  import spring_pkg::*;
#(
    parameter int Shares = 2
) (
    input  exponent_t [Shares-1:0] shares_i,
    input  exponent_t [Shares-1:1] rnd_i,
    output exponent_t [Shares-1:0] shares_o
);

  always_comb begin
    shares_o[0] = shares_i[0];
    for (int d = 1; d < Shares; d++) begin
      shares_o[0] -= rnd_i[d];
      shares_o[d] = shares_i[d] + rnd_i[d];
    end
  end

endmodule
