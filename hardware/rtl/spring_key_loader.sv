// The key's life: wiped, then loaded word by word, then in use until the next wipe.
module spring_key_loader #(
    parameter  int K           = 64,
    localparam int AddressBits = $clog2(K) + 4
) (
    input  logic                   clk_i,
    input  logic                   wipe_i,
    input  logic                   key_valid_i,
    output logic                   key_ready_o,
    output logic                   key_loaded_o,
    output logic                   wiping_o,      // for 16 K cycles: every address, once
    output logic                   load_o,
    output logic [AddressBits-1:0] address_o      // {unit, row}
);

  // The image begins with a, which is unit -1.
  localparam logic [AddressBits-1:0] First = AddressBits'(-8);
  localparam logic [AddressBits-1:0] Last = AddressBits'(8 * K - 1);

  logic [AddressBits-1:0] address_q;
  logic wiping_q, loaded_q;

  always_ff @(posedge clk_i) begin
    if (wipe_i) begin
      address_q <= First;
      wiping_q  <= 1'b1;
      loaded_q  <= 1'b0;
    end else begin
      if (wiping_q || load_o) address_q <= address_q + 1'b1;
      if (address_q == First - 1'b1) wiping_q <= 1'b0;
      if (load_o && address_q == Last) loaded_q <= 1'b1;
    end
  end

  assign key_ready_o  = !wiping_q && !loaded_q;
  assign key_loaded_o = loaded_q;
  assign wiping_o     = wiping_q;
  assign load_o       = key_valid_i && key_ready_o;
  assign address_o    = address_q;

endmodule
