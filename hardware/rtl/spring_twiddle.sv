// Multiplies by 128^-1 41^(-(2 row + 1) Column) modulo 257, without a multiplier. Latency 3.
//
// The input is folded to three octal digits. A digit and the row make six bits, so each bit of
// a partial product is one 6-input LUT. Products lie in -128..128, and their sum in -384..384.
module spring_twiddle
  import spring_pkg::*;
#(
    parameter int Column = 0
) (
    input  logic               clk_i,
    input  logic               step_i,
    input  logic signed [12:0] data_i,
    input  logic        [ 2:0] row_i,   // one step after its data
    output logic signed [ 9:0] data_o
);

  localparam int FoldBias = 15;

  // Indexed by {row, digit}. Entries are 16 bits apart, so that indexing takes no multiplier.
  function automatic logic [63:0][15:0] products(int weight, int bias);
    for (int row = 0; row < Rows; row++) begin
      int factor = power(128, -1) * power(41, -(2 * row + 1) * Column) % 257;
      for (int digit = 0; digit < 8; digit++) begin
        products[8*row+digit] = 16'(((digit * weight - bias + 257) * factor + 128) % 257 - 128);
      end
    end
  endfunction

  localparam logic [63:0][15:0] Ones = products(1, FoldBias);
  localparam logic [63:0][15:0] Eights = products(8, 0);
  localparam logic [63:0][15:0] SixtyFours = products(64, 0);

  logic [2:0][2:0] digits_q;
  logic signed [9:0] low_q, high_q, product_q;

  always_ff @(posedge clk_i) begin
    if (step_i) begin
      // The second term is FoldBias - (data_i >>> 8), in 0..31.
      digits_q  <= 9'(data_i[7:0]) + 9'({data_i[12], ~data_i[11:8]});
      low_q     <= Ones[{row_i, digits_q[0]}][9:0] + Eights[{row_i, digits_q[1]}][9:0];
      high_q    <= SixtyFours[{row_i, digits_q[2]}][9:0];
      product_q <= low_q + high_q;
    end
  end

  assign data_o = product_q;

endmodule
