// A fresh order of the eight rows for every pass: Fisher-Yates, one draw a step.
//
// Latency:      1 step.
// Random bits:  16 a step. Each of n remaining rows is drawn with a chance within 2^-16 of 1/n.
// Assumptions:  position_i counts 0..7. The order is hidden by noise alone, not by masking.
module spring_shuffle
  import spring_pkg::*;
(
    input  logic                         clk_i,
    input  logic                         step_i,
    input  logic [                  2:0] position_i,
    input  logic [ShuffleRandomBits-1:0] rnd_i,
    output logic [                  2:0] row_o
);

  localparam logic [Rows-1:0][2:0] AllRows = 24'o76543210;

  // The rows still to come are left[0..last].
  logic [Rows-1:0][2:0] left, left_q;
  logic [2:0] last, pick, row_q;

  assign left = position_i == 0 ? AllRows : left_q;
  assign last = ~position_i;

  // floor(rnd (last + 1) / 2^16), by shifts so that no tool spends a DSP on it.
  always_comb begin
    logic [ShuffleRandomBits+2:0] scaled;
    scaled = {3'b0, rnd_i};
    for (int i = 0; i < 3; i++) scaled += last[i] ? {3'b0, rnd_i} << i : '0;
    pick = scaled[ShuffleRandomBits+:3];
  end

  always_ff @(posedge clk_i) begin
    if (step_i) begin
      row_q <= left[pick];
      for (int i = 0; i < Rows; i++) left_q[i] <= pick == 3'(i) ? left[last] : left[i];
    end
  end

  assign row_o = row_q;

endmodule
