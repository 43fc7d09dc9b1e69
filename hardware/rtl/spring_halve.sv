// Multiplies by 2^-Times modulo 257, for Times in 0..7, with one subtraction. Combinational.
//
// With x = 2^Times high + low, and 2^8 = -1:  x 2^-Times = high - 2^(8 - Times) low.
// |high| <= 2^(Width - 2) and the second term is below 256, so the result fits if Width >= 10.
module spring_halve #(
    parameter int Width = 10,
    parameter int Times = 0
) (
    input  logic signed [Width-1:0] data_i,
    output logic signed [Width-1:0] data_o
);

  if (Times == 0) begin : g_same
    assign data_o = data_i;
  end else begin : g_subtract
    logic [7:0] low;
    assign low = {data_i[Times-1:0], {(8 - Times) {1'b0}}};
    assign data_o = (data_i >>> Times) - $signed(Width'(low));
  end

endmodule
