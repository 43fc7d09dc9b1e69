// A partly masked spring-bch-64 core in two shares, with its random source.
// Load the output of `hardware/key-image partial-d2 KEYFILE`.
module spring_example (
    input logic clk_i,
    input logic rst_ni,

    // From a true random generator, once after each reset.
    input logic         seed_valid_i,
    input logic [159:0] seed_i,

    input  logic         key_valid_i,
    output logic         key_ready_o,
    input  logic [255:0] key_data_i,
    output logic         key_loaded_o,

    input  logic        cmd_valid_i,
    output logic        cmd_ready_o,
    input  logic [ 1:0] cmd_op_i,
    input  logic [63:0] cmd_data_i,

    output logic        out_valid_o,
    input  logic        out_ready_i,
    output logic [63:0] out_data_o,

    output logic        busy_o,
    output logic        error_o,
    output logic [ 1:0] error_cause_o,
    output logic [64:0] next_block_o
);

  localparam int Variant = spring_pkg::Partial;
  localparam int Shares = 2;
  localparam int Lanes = 4;  // matters if Variant is Full
  localparam int RandomBits = spring_pkg::random_bits(Variant, Shares, Lanes);

  logic rnd_valid, rnd_ready;
  logic [RandomBits-1:0] rnd;

  trivium_source #(
      .Width(RandomBits)
  ) u_source (
      .clk_i,
      .rst_ni,
      .seed_valid_i,
      .seed_i,
      .rnd_valid_o(rnd_valid),
      .rnd_ready_i(rnd_ready),
      .rnd_o      (rnd)
  );

  spring_core #(
      .Variant(Variant),
      .K      (64),
      .Shares (Shares),
      .Lanes  (Lanes)
  ) u_core (
      .rnd_valid_i(rnd_valid),
      .rnd_ready_o(rnd_ready),
      .rnd_i      (rnd),
      .*
  );

endmodule
