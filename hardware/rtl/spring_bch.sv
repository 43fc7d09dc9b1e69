// Collects a block's 128 rounded bits, in spring_interpolate's layout, and applies the BCH code.
// Linear over GF(2), so a masked core has one for each share.
module spring_bch
  import spring_pkg::*;
(
    input  logic               clk_i,
    input  logic               step_i,
    input  tag_t               tag_i,
    input  logic [RowSize-1:0] bits_i,
    output logic               valid_o,  // for one step
    output logic [       63:0] block_o
);

  // The generator polynomial of the [127, 64, 21] code.
  localparam logic [63:0] Generator = 64'ha40137e3da81d585;

  function automatic logic [63:0] encode(logic [127:0] r);
    logic [191:0] wrapped = {r[63:0], r};
    encode = {64{r[64]}};
    for (int e = 0; e < 64; e++) if (Generator[e]) encode ^= wrapped[128-e+:64];
  endfunction

  logic [7:0][Rows-1:0][1:0] rounded_q;
  logic [63:0] block_q;
  logic complete_q, complete_valid_q, valid_q;

  always_ff @(posedge clk_i) begin
    if (step_i) begin
      for (int c = 0; c < Rows; c++) begin
        if (tag_i.row == 3'(c)) for (int t = 0; t < 8; t++) rounded_q[t][c] <= bits_i[2*t+:2];
      end
      complete_q       <= tag_i.last;
      complete_valid_q <= tag_i.last && tag_i.valid;

      // Only whole blocks: the code of a half-written one would give rounded bits away.
      if (complete_q) block_q <= encode(rounded_q);
      valid_q <= complete_valid_q;
    end
  end

  assign valid_o = valid_q;
  assign block_o = block_q;

  logic unused_page;
  assign unused_page = tag_i.page;

endmodule
