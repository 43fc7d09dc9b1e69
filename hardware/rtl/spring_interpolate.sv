// From a ring element's 128 values to its coefficients, a row a step. Linear modulo 257, so a
// masked core has one for each share.
//
//   in:   entry l of row r is the value at 41^(2i + 1), for i = 8l + r
//   out:  entry 2t + h of row c is coefficient j = 16t + u, for u = 2c + h
//
// Since 41^16 = 2,  41^(-(2i + 1) j)  =  2^(-lu)  41^(-(2r + 1) u)  4^(-rt)  2^(-t):
// a 16-point transform along each row, a twiddle, an 8-point transform down each column, a shift.
module spring_interpolate
  import spring_pkg::*;
(
    input  logic                       clk_i,
    input  logic                       step_i,
    input  tag_t                       tag_i,
    input  value_t       [RowSize-1:0] values_i,
    output tag_t                       tag_o,
    output coefficient_t [RowSize-1:0] coefficients_o
);

  // Along the rows.

  logic [RowSize-1:0][12:0] transformed;
  logic [RowSize-1:0][ 9:0] twiddled;
  tag_t twiddle_tag, row_tag, column_tag;

  spring_dft #(
      .Points(RowSize),
      .Width (9)
  ) u_row_dft (
      .clk_i,
      .step_i,
      .x_i(values_i),
      .y_o(transformed)
  );

  for (genvar u = 0; u < RowSize; u++) begin : g_twiddle
    spring_twiddle #(
        .Column(u)
    ) u_twiddle (
        .clk_i,
        .step_i,
        .data_i(transformed[u]),
        .row_i (twiddle_tag.row),
        .data_o(twiddled[u])
    );
  end

  // Four steps of transform and the twiddle's first, then its other two.
  spring_delay #(
      .Width($bits(tag_t)),
      .Depth(5)
  ) u_twiddle_tag (
      .clk_i,
      .enable_i(step_i),
      .data_i  (tag_i),
      .data_o  (twiddle_tag)
  );

  spring_delay #(
      .Width($bits(tag_t)),
      .Depth(2)
  ) u_row_tag (
      .clk_i,
      .enable_i(step_i),
      .data_i  (twiddle_tag),
      .data_o  (row_tag)
  );

  // Down the columns, two at a time.

  logic [Rows-1:0][1:0][9:0] column_pair;

  spring_transpose #(
      .Width(20)
  ) u_transpose (
      .clk_i,
      .step_i,
      .tag_i  (row_tag),
      .cells_i(twiddled),
      .tag_o  (column_tag),
      .cells_o(column_pair)
  );

  for (genvar h = 0; h < 2; h++) begin : g_column
    logic [Rows-1:0][ 9:0] column;
    logic [Rows-1:0][12:0] unshifted;

    spring_dft #(
        .Points(Rows),
        .Width (10)
    ) u_column_dft (
        .clk_i,
        .step_i,
        .x_i(column),
        .y_o(unshifted)
    );

    for (genvar t = 0; t < Rows; t++) begin : g_entry
      logic [12:0] shifted;
      coefficient_t coefficient_q;

      assign column[t] = column_pair[t][h];

      spring_halve #(
          .Width(13),
          .Times(t)
      ) u_halve (
          .data_i(unshifted[t]),
          .data_o(shifted)
      );

      // 0..255 less -16..15.
      always_ff @(posedge clk_i) begin
        if (step_i) coefficient_q <= 10'(shifted[7:0]) - 10'($signed(shifted[12:8]));
      end
      assign coefficients_o[2*t+h] = coefficient_q;
    end
  end

  spring_delay #(
      .Width($bits(tag_t)),
      .Depth(4)
  ) u_output_tag (
      .clk_i,
      .enable_i(step_i),
      .data_i  (column_tag),
      .data_o  (tag_o)
  );

endmodule
