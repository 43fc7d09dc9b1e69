// Rejection sampling with P = 16 and D = 16: each run of 16 coefficients gives one word of their
// top four bits, the first coefficient highest, unless one of them is 256.
module spring_rs
  import spring_pkg::*;
(
    input  logic                       clk_i,
    input  logic                       step_i,
    input  logic                       restart_i,       // forget the empty blocks so far
    input  tag_t                       tag_i,
    input  coefficient_t [RowSize-1:0] coefficients_i,
    output logic                       valid_o,
    output logic         [       63:0] word_o,
    output logic                       block_done_o,
    output logic                       starved_o        // 64 empty blocks in a row; no more words
);

  typedef struct packed {
    logic       rejected;
    logic [7:0] symbols;
  } pair_t;

  // -15..-2 stand for 242..255, and 257..271 for 0..14.
  function automatic logic [3:0] symbol(coefficient_t coefficient);
    return coefficient < 0 ? 4'hf : coefficient[7:4];
  endfunction

  function automatic logic is_256(coefficient_t coefficient);
    return coefficient == -1 || coefficient == 256;
  endfunction

  // An incoming row holds two coefficients of each run.
  pair_t [Rows-1:0] pairs_q, run;
  tag_t pairs_tag_q, run_tag;

  always_ff @(posedge clk_i) begin
    if (step_i) begin
      pairs_tag_q <= tag_i;
      for (int t = 0; t < Rows; t++) begin
        pairs_q[t] <= '{
            rejected: is_256(coefficients_i[2*t]) || is_256(coefficients_i[2*t+1]),
            symbols: {symbol(coefficients_i[2*t]), symbol(coefficients_i[2*t+1])}
        };
      end
    end
  end

  spring_transpose #(
      .Width($bits(pair_t))
  ) u_transpose (
      .clk_i,
      .step_i,
      .tag_i  (pairs_tag_q),
      .cells_i(pairs_q),
      .tag_o  (run_tag),
      .cells_o(run)
  );

  logic rejected;
  always_comb begin
    rejected = 1'b0;
    for (int c = 0; c < Rows; c++) begin
      rejected |= run[c].rejected;
      word_o[63-8*c-:8] = run[c].symbols;
    end
  end

  logic [6:0] empty_blocks_q;
  logic block_has_word_q;

  assign starved_o    = empty_blocks_q[6];
  assign valid_o      = run_tag.valid && !rejected && !starved_o;
  assign block_done_o = run_tag.valid && run_tag.last;

  always_ff @(posedge clk_i) begin
    if (restart_i) begin
      empty_blocks_q   <= '0;
      block_has_word_q <= 1'b0;
    end else if (step_i && !starved_o) begin
      block_has_word_q <= !run_tag.last && (block_has_word_q || valid_o);
      if (block_done_o) empty_blocks_q <= block_has_word_q || valid_o ? '0 : empty_blocks_q + 1'b1;
    end
  end

  logic unused_tag;
  assign unused_tag = ^{run_tag.page, run_tag.row};

endmodule
