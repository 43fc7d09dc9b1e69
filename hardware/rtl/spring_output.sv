// A two-word buffer, so that out_ready_i never has to reach the pipeline's enable in one cycle.
module spring_output (
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        push_i,       // only while room_o
    input  logic [63:0] word_i,
    output logic        room_o,
    output logic        out_valid_o,
    input  logic        out_ready_i,
    output logic [63:0] out_data_o
);

  logic [63:0] word_q, spare_q;
  logic word_valid_q, spare_valid_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      word_q        <= '0;
      spare_q       <= '0;
      word_valid_q  <= 1'b0;
      spare_valid_q <= 1'b0;
    end else if (!word_valid_q || out_ready_i) begin
      // The port never shows a rejected run, or anything else that is not output.
      if (spare_valid_q || push_i) word_q <= spare_valid_q ? spare_q : word_i;
      word_valid_q  <= spare_valid_q || push_i;
      spare_valid_q <= 1'b0;
    end else if (push_i) begin
      spare_q       <= word_i;
      spare_valid_q <= 1'b1;
    end
  end

  assign room_o      = !spare_valid_q;
  assign out_valid_o = word_valid_q;
  assign out_data_o  = word_q;

endmodule
