// Transposes 8 x 8 cells: rows go in during one pass, and columns come out during the next.
//
// Cell (r, c) lives in bank r ^ c, so a row or a column touches each bank once. Both may come in
// any order: columns leave in the order in which the next pass's rows arrive. Latency: a pass and
// three steps.
module spring_transpose
  import spring_pkg::*;
#(
    parameter int Width = 1
) (
    input  logic                       clk_i,
    input  logic                       step_i,
    input  tag_t                       tag_i,
    input  logic [Rows-1:0][Width-1:0] cells_i,
    output tag_t                       tag_o,
    output logic [Rows-1:0][Width-1:0] cells_o
);

  typedef logic [Rows-1:0][Width-1:0] cells_t;

  // Moves cell i to i ^ index.
  function automatic cells_t skew(cells_t cells, logic [2:0] index);
    skew = cells;
    for (int level = 0; level < 3; level++) begin
      cells_t previous = skew;
      for (int i = 0; i < Rows; i++) skew[i] = index[level] ? previous[i^(1<<level)] : previous[i];
    end
  endfunction

  tag_t write_tag_q, read_tag_q, tag_q;
  cells_t write_q, read, read_q, cells_q;
  logic page_valid_q;

  for (genvar b = 0; b < Rows; b++) begin : g_bank
    logic [Width-1:0] bank_q[2*Rows];
    always_ff @(posedge clk_i) begin
      if (step_i) bank_q[{write_tag_q.page, write_tag_q.row}] <= write_q[b];
    end
    assign read[b] = bank_q[{~write_tag_q.page, write_tag_q.row^3'(b)}];
  end

  always_ff @(posedge clk_i) begin
    if (step_i) begin
      write_tag_q <= tag_i;
      write_q     <= skew(cells_i, tag_i.row);

      if (write_tag_q.last) page_valid_q <= write_tag_q.valid;
      read_tag_q       <= write_tag_q;
      read_tag_q.valid <= page_valid_q;
      read_q           <= read;

      tag_q            <= read_tag_q;
      cells_q          <= skew(read_q, read_tag_q.row);
    end
  end

  assign tag_o   = tag_q;
  assign cells_o = cells_q;

endmodule
