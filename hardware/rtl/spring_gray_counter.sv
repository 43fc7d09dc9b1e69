// The block counter, and the change that takes gray(count - 1) to gray(count).
// bit_o and clears_o follow the count by two cycles.
module spring_gray_counter #(
    parameter  int Width  = 64,
    localparam int Levels = $clog2(Width)
) (
    input  logic              clk_i,
    input  logic              load_i,
    input  logic [ Width-1:0] count_i,
    input  logic              increment_i,
    output logic [   Width:0] count_o,      // 2^Width once the last block has begun
    output logic [Levels-1:0] bit_o,        // the bit that flips
    output logic              clears_o      // from 1 to 0
);

  // A tournament, for logarithmic depth.
  function automatic logic [Levels-1:0] lowest_set_bit(logic [Width-1:0] bits);
    logic [Width-1:0] any = bits;
    logic [Width-1:0][Levels-1:0] index = '0;
    for (int level = 0; level < Levels; level++) begin
      for (int i = 0; i < Width >> (level + 1); i++) begin
        index[i] = any[2*i] ? index[2*i] : index[2*i+1] | Levels'(1 << level);
        any[i]   = any[2*i] || any[2*i+1];
      end
    end
    return index[0];
  endfunction

  logic [Width:0] count_q;
  logic [Width-1:0] bits_above;
  logic [Levels-1:0] bit_q;
  logic clears_q;

  assign bits_above = count_q[Width:1];

  always_ff @(posedge clk_i) begin
    if (load_i) count_q <= {1'b0, count_i};
    else if (increment_i) count_q <= count_q + 1'b1;
    bit_q    <= lowest_set_bit(count_q[Width-1:0]);
    clears_q <= bits_above[bit_q];
  end

  assign count_o  = count_q;
  assign bit_o    = bit_q;
  assign clears_o = clears_q;

endmodule
