// A shift register of Depth words; a wire if Depth is 0.
module spring_delay #(
    parameter int Width = 1,
    parameter int Depth = 1
) (
    input  logic             clk_i,
    input  logic             enable_i,
    input  logic [Width-1:0] data_i,
    output logic [Width-1:0] data_o
);

  if (Depth == 0) begin : g_wire
    logic unused_clock;
    assign unused_clock = clk_i ^ enable_i;
    assign data_o = data_i;
  end else begin : g_registers
    logic [Depth-1:0][Width-1:0] line_q;
    always_ff @(posedge clk_i) if (enable_i) line_q <= (Depth * Width)'({line_q, data_i});
    assign data_o = line_q[Depth-1];
  end

endmodule
