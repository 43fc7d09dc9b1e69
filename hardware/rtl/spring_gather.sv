// Joins Beats successive slices into a row, the earliest in the low bits.
// The last slice is the one that was at the input Wait beats ago.
module spring_gather #(
    parameter int Width = 1,
    parameter int Beats = 1,
    parameter int Wait  = 0
) (
    input  logic                        clk_i,
    input  logic                        beat_i,
    input  logic            [Width-1:0] slice_i,
    output logic [Beats-1:0][Width-1:0] row_o
);

  localparam int Depth = Beats - 1 + Wait;

  if (Depth == 0) begin : g_wire
    logic unused_clock;
    assign unused_clock = clk_i ^ beat_i;
    assign row_o = slice_i;
  end else begin : g_registers
    logic [Depth-1:0][Width-1:0] slices_q;
    always_ff @(posedge clk_i) begin
      if (beat_i) slices_q <= (Depth * Width)'({slice_i, slices_q} >> Width);
    end
    assign row_o = (Beats * Width)'({slice_i, slices_q});
  end

endmodule
