// The bitwise majority of three words in XOR shares: a ^ ((a ^ b) & (a ^ c)), which is a full
// adder's carry. The AND is the gadget known as HPC3.
//
// Order:        Shares - 1. Share j reaches share i only through a register, under a fresh mask,
//               so the inputs need not be independent or uniformly shared.
// Latency:      1 beat; a new input on every beat. The output is logic after the registers.
// Random bits:  Shares (Shares - 1) for each bit, each beat.
// Assumptions:  rnd_i is uniform and used once. Synthesis does not move the registers.
module spring_masked_majority #(
    parameter  int Shares = 2,
    parameter  int Width  = 1,
    localparam int Pairs  = Shares * (Shares - 1) / 2
) (
    input  logic                              clk_i,
    input  logic                              beat_i,
    input  logic [Shares-1:0][Width-1:0]      a_i,
    input  logic [Shares-1:0][Width-1:0]      b_i,
    input  logic [Shares-1:0][Width-1:0]      c_i,
    input  logic [Pairs-1:0][1:0][Width-1:0]  rnd_i,
    output logic [Shares-1:0][Width-1:0]      majority_o
);

  logic [Shares-1:0][Width-1:0] x, y;
  assign x = a_i ^ b_i;
  assign y = a_i ^ c_i;

  for (genvar i = 0; i < Shares; i++) begin : g_share
    logic [Width-1:0] x_q, own_q;
    logic [Shares-2:0][Width-1:0] cross_term;

    always_ff @(posedge clk_i) begin
      if (beat_i) begin
        x_q   <= x[i];
        own_q <= a_i[i] ^ (x[i] & y[i]);
      end
    end

    for (genvar n = 0; n < Shares - 1; n++) begin : g_other
      localparam int J = n < i ? n : n + 1;
      localparam int Pair = J < i ? i * (i - 1) / 2 + J : J * (J - 1) / 2 + i;

      logic [Width-1:0] blinded_q, correction_q;

      always_ff @(posedge clk_i) begin
        if (beat_i) begin
          blinded_q    <= y[J] ^ rnd_i[Pair][0];
          correction_q <= (~x[i] & rnd_i[Pair][0]) ^ rnd_i[Pair][1];
        end
      end

      // x[i] y[J] under both of the pair's masks, which cancel against share J's term.
      assign cross_term[n] = (x_q & blinded_q) ^ correction_q;
    end

    always_comb begin
      majority_o[i] = own_q;
      for (int n = 0; n < Shares - 1; n++) majority_o[i] ^= cross_term[n];
    end
  end

endmodule
