// The running sum of key units, modulo 256, share by share.
//
// Order:        Shares - 1. No signal here depends on two shares.
// Latency:      3 steps from tag_i and pass_i; 1 from key_row_i, which comes two steps after them.
// Random bits:  None. Every pass reads a newly refreshed unit, and adding it refreshes the sum.
// Assumptions:  pass_i, which shows the bits of the input, is not secret.
module spring_subset_sum
  import spring_pkg::*;
#(
    parameter int Shares = 1
) (
    input  logic                                clk_i,
    input  logic                                step_i,
    input  tag_t                                tag_i,
    input  pass_t                               pass_i,
    input  exponent_t [Shares-1:0][RowSize-1:0] key_row_i,
    output tag_t                                tag_o,
    output exponent_t [Shares-1:0][RowSize-1:0] row_o       // zero unless tag_o.valid
);

  tag_t tag, tag_q;
  pass_t pass;

  spring_delay #(
      .Width($bits(tag_t) + $bits(pass_t)),
      .Depth(2)
  ) u_wait_for_key (
      .clk_i,
      .enable_i(step_i),
      .data_i  ({tag_i, pass_i}),
      .data_o  ({tag, pass})
  );

  always_ff @(posedge clk_i) if (step_i) tag_q <= tag;
  assign tag_o = tag_q;

  for (genvar d = 0; d < Shares; d++) begin : g_share
    // Read, changed and written in one step, since a shuffled row may come twice running.
    logic [8*RowSize-1:0] sum_q[Rows];
    exponent_t [RowSize-1:0] old_row, new_row, row_q;

    assign old_row = pass.keep ? sum_q[tag.row] : '0;

    always_comb begin
      for (int l = 0; l < RowSize; l++) begin
        new_row[l] = old_row[l] + (pass.add ? key_row_i[d][l] ^ {8{pass.subtract}} : '0) +
            8'(pass.subtract);
      end
    end

    always_ff @(posedge clk_i) begin
      if (step_i) begin
        sum_q[tag.row] <= new_row;
        // Unfinished sums stay here, so that a partly masked core never unmasks one.
        row_q <= tag.valid ? new_row : '0;
      end
    end

    assign row_o[d] = row_q;
  end

  logic unused_read;
  assign unused_read = pass.read;

endmodule
