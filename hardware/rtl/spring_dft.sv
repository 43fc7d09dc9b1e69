// y[j] = sum of x[i] w^(ij) modulo 257, with w = 2^(-16 / Points). Latency log2(Points).
//
// Radix-2 decimation in time. 2 has order 16, so every twiddle is a shift. Nothing is reduced:
// the signed words grow by a bit a stage. Width must be 9 or more.
module spring_dft #(
    parameter  int Points = 16,
    parameter  int Width  = 9,
    localparam int Stages = $clog2(Points)
) (
    input  logic                                clk_i,
    input  logic                                step_i,
    input  logic [Points-1:0][       Width-1:0] x_i,
    output logic [Points-1:0][Width+Stages-1:0] y_o
);

  function automatic int reversed(int index);
    reversed = 0;
    for (int i = 0; i < Stages; i++) reversed[Stages-1-i] = index[i];
  endfunction

  for (genvar s = 0; s < Stages; s++) begin : g_stage
    localparam int Span = 1 << s;
    localparam int W = Width + s;

    logic signed [W-1:0] operand[Points];
    logic signed [W:0] result[Points];

    for (genvar i = 0; i < Points; i++) begin : g_operand
      if (s == 0) begin : g_first
        assign operand[i] = x_i[reversed(i)];
      end else begin : g_later
        assign operand[i] = g_stage[s-1].result[i];
      end
    end

    for (genvar n = 0; n < Points / 2; n++) begin : g_butterfly
      localparam int Top = 2 * Span * (n / Span) + n % Span;

      logic signed [W-1:0] twiddled;
      logic signed [W:0] sum_q, difference_q;

      spring_halve #(
          .Width(W),
          .Times(8 * (n % Span) / Span)
      ) u_halve (
          .data_i(operand[Top+Span]),
          .data_o(twiddled)
      );

      always_ff @(posedge clk_i) begin
        if (step_i) begin
          sum_q        <= (W + 1)'(operand[Top]) + (W + 1)'(twiddled);
          difference_q <= (W + 1)'(operand[Top]) - (W + 1)'(twiddled);
        end
      end

      assign result[Top]      = sum_q;
      assign result[Top+Span] = difference_q;
    end
  end

  for (genvar i = 0; i < Points; i++) begin : g_output
    assign y_o[i] = g_stage[Stages-1].result[i];
  end

endmodule
