// The exponent table: 3^e modulo 257, as a residue_t or a value_t. Latency 1.
module spring_power
  import spring_pkg::*;
#(
    parameter bit AsValue = 1'b0
) (
    input  logic            clk_i,
    input  logic            enable_i,
    input  exponent_t       exponent_i,
    output logic      [8:0] power_o
);

  // Entries are 16 bits apart, so that indexing takes no multiplier.
  function automatic logic [255:0][15:0] powers();
    for (int e = 0; e < 256; e++) begin
      residue_t residue = 9'(power(3, e));
      powers[e] = {7'b0, AsValue ? to_value(residue) : residue};
    end
  endfunction

  localparam logic [255:0][15:0] Powers = powers();

  logic [8:0] power_q;
  always_ff @(posedge clk_i) if (enable_i) power_q <= Powers[exponent_i][8:0];
  assign power_o = power_q;

endmodule
