// SPRING in counter mode and at any input. docs/hardware.md describes the ports.
//
//   Variant  computes              masking order          cycles a block
//   Plain    spring-bch-K          none                   8
//   Rs       spring-rs-K-p16-d16   none                   8
//   Partial  spring-bch-K          Shares - 1, up to the  8
//                                  subset sum; shuffled
//   Full     spring-bch-K          Shares - 1             128 / Lanes
//
// Random bits:  RandomBits on every cycle in which the pipeline moves.
// Assumptions:  See docs/hardware-masking.md. The input and the output are not masked.
//
// Every register's name ends in _q: the leakage test finds them by that.
module spring_core
  import spring_pkg::*;
#(
    parameter  int Variant     = Plain,
    parameter  int K           = 64,                          // 64, or 128 with a nonce
    parameter  int Shares      = Variant >= Partial ? 2 : 1,  // 2 to 5 if masked
    parameter  int Lanes       = 4,                           // Full only: 1, 2, 4, 8 or 16
    localparam int RandomBits  = random_bits(Variant, Shares, Lanes),
    localparam int CounterBits = counter_bits(K)
) (
    input logic clk_i,
    input logic rst_ni, // synchronous; starts a wipe

    // The 8 (K + 1) words of the key image, in order.
    input  logic                  key_valid_i,
    output logic                  key_ready_o,
    input  logic [128*Shares-1:0] key_data_i,
    output logic                  key_loaded_o,

    input  logic         cmd_valid_i,
    output logic         cmd_ready_o,
    input  logic [  1:0] cmd_op_i,     // a command_e
    input  logic [K-1:0] cmd_data_i,   // the input, or {nonce, first block}

    input  logic                  rnd_valid_i,
    output logic                  rnd_ready_o,
    input  logic [RandomBits-1:0] rnd_i,

    output logic        out_valid_o,
    input  logic        out_ready_i,
    output logic [63:0] out_data_o,   // first bit highest

    output logic                 busy_o,
    output logic                 error_o,
    output logic [          1:0] error_cause_o,  // an error_e
    output logic [CounterBits:0] next_block_o    // the first block that the stream has not begun
);

  localparam bit Masked = Variant == Partial || Variant == Full;

  if (Variant < Plain || Variant > Full) begin : g_bad_variant
    $error("Variant must be Plain, Rs, Partial or Full");
  end
  if (K != 64 && K != 128) begin : g_bad_k
    $error("K must be 64 or 128");
  end
  if (Masked ? Shares < 2 || Shares > 5 : Shares != 1) begin : g_bad_shares
    $error("Shares must be 2 to 5 in a masked core, and 1 in any other");
  end
  if (Lanes < 1 || RowSize % Lanes != 0) begin : g_bad_lanes
    $error("Lanes must be 1, 2, 4, 8 or 16");
  end

  localparam int Beats = Variant == Full ? RowSize / Lanes : 1;
  localparam int BeatBits = Beats > 1 ? $clog2(Beats) : 1;
  localparam int UnitBits = $clog2(K) + 1;

  // A random word is {refresh, shuffle} if Partial, and {refresh, rounding, conversion} if Full.
  localparam int Residues = Variant == Full ? Lanes * convert_residues(Shares) : 0;
  localparam int RefreshBits = Masked ? 8 * RowSize * (Shares - 1) / Beats : 1;

  logic wipe, wiping, load, running, room, beat, step;
  logic word_valid, block_done, starved;
  logic [63:0] word;
  logic [BeatBits-1:0] beat_index;
  logic [RandomBits-1:0] rnd;
  logic [RefreshBits*Beats-1:0] refresh_rnd;
  logic [UnitBits+2:0] load_address;
  logic [UnitBits-1:0] unit;
  exponent_t [Shares-1:0][RowSize-1:0] key_row, sum_row;
  tag_t ordered_tag, tag, sum_tag;
  pass_t pass;
  error_e error;

  spring_control #(
      .K(K)
  ) u_control (
      .clk_i,
      .rst_ni,
      .cmd_valid_i,
      .cmd_ready_o,
      .cmd_op_i    (command_e'(cmd_op_i)),
      .cmd_data_i,
      .busy_o,
      .error_o     (error),
      .next_block_o,
      .wipe_o      (wipe),
      .wiping_i    (wiping),
      .key_loaded_i(key_loaded_o),
      .running_o   (running),
      .step_i      (step),
      .tag_o       (ordered_tag),
      .pass_o      (pass),
      .unit_o      (unit),
      .block_done_i(block_done),
      .starved_i   (starved),
      .out_valid_i (out_valid_o)
  );

  assign error_o       = error != ErrNone;
  assign error_cause_o = error;

  spring_key_loader #(
      .K(K)
  ) u_key_loader (
      .clk_i,
      .wipe_i   (wipe),
      .key_valid_i,
      .key_ready_o,
      .key_loaded_o,
      .wiping_o (wiping),
      .load_o   (load),
      .address_o(load_address)
  );

  spring_pacer #(
      .Beats     (Beats),
      .Masked    (Masked),
      .RandomBits(RandomBits),
      .Residues  (Residues)
  ) u_pacer (
      .clk_i,
      .rst_ni,
      .wipe_i      (wipe),
      .wiping_i    (wiping),
      .running_i   (running),
      .room_i      (room),
      .rnd_valid_i,
      .rnd_ready_o,
      .rnd_i,
      .rnd_o       (rnd),
      .beat_o      (beat),
      .beat_index_o(beat_index),
      .step_o      (step)
  );

  if (Variant == Partial) begin : g_shuffled
    logic [2:0] row;

    spring_shuffle u_shuffle (
        .clk_i,
        .step_i    (step),
        .position_i(ordered_tag.row + 3'd1),
        .rnd_i     (rnd[ShuffleRandomBits-1:0]),
        .row_o     (row)
    );

    assign tag = '{
        valid: ordered_tag.valid, page: ordered_tag.page, last: ordered_tag.last, row: row
    };
  end else begin : g_ordered
    assign tag = ordered_tag;
  end

  spring_gather #(
      .Width(RefreshBits),
      .Beats(Beats)
  ) u_gather_refresh (
      .clk_i,
      .beat_i (beat),
      .slice_i(rnd[RandomBits-1-:RefreshBits]),
      .row_o  (refresh_rnd)
  );

  spring_key_memory #(
      .K     (K),
      .Shares(Shares)
  ) u_key_memory (
      .clk_i,
      .step_i        (step),
      .rnd_i         (refresh_rnd),
      .wiping_i      (wiping),
      .load_i        (load),
      .load_address_i(load_address),
      .load_row_i    (key_data_i),
      .read_i        (pass.read),
      .read_address_i({unit, tag.row}),
      .row_o         (key_row)
  );

  spring_subset_sum #(
      .Shares(Shares)
  ) u_subset_sum (
      .clk_i,
      .step_i   (step),
      .tag_i    (tag),
      .pass_i   (pass),
      .key_row_i(key_row),
      .tag_o    (sum_tag),
      .row_o    (sum_row)
  );

  if (Variant == Full) begin : g_masked
    spring_masked_path #(
        .Shares(Shares),
        .Lanes (Lanes)
    ) u_path (
        .clk_i,
        .beat_i       (beat),
        .beat_index_i (beat_index),
        .step_i       (step),
        .convert_rnd_i(rnd[16*Residues-1:0]),
        .round_rnd_i  (rnd[RandomBits-RefreshBits-1:16*Residues]),
        .tag_i        (sum_tag),
        .row_i        (sum_row),
        .valid_o      (word_valid),
        .word_o       (word)
    );

    assign block_done = word_valid;
    assign starved    = 1'b0;
  end else begin : g_clear
    spring_clear_path #(
        .Shares   (Shares),
        .Rejection(Variant == Rs)
    ) u_path (
        .clk_i,
        .step_i      (step),
        .restart_i   (wiping || !busy_o),
        .tag_i       (sum_tag),
        .row_i       (sum_row),
        .valid_o     (word_valid),
        .word_o      (word),
        .block_done_o(block_done),
        .starved_o   (starved)
    );

    logic unused_beat_index;
    assign unused_beat_index = beat_index;
  end

  spring_output u_output (
      .clk_i,
      .clear_i(wipe || wiping),
      .push_i (step && word_valid),
      .word_i (word),
      .room_o (room),
      .out_valid_o,
      .out_ready_i,
      .out_data_o
  );

endmodule
