// A random source for a masked core: the Trivium stream cipher, unrolled to Width bits a cycle.
//
// Seed it from a true random generator after every reset, and again within 2^64 bits. Until it
// is seeded and warm it offers nothing, so the core waits.
module trivium_source #(
    parameter int Width = 64
) (
    input  logic             clk_i,
    input  logic             rst_ni,
    input  logic             seed_valid_i,
    input  logic [    159:0] seed_i,        // {IV, key}; bit 0 of each is its first in the state
    output logic             rnd_valid_o,
    input  logic             rnd_ready_i,
    output logic [Width-1:0] rnd_o          // the earliest bit lowest
);

  // Trivium discards 1152 bits; this discards whole words.
  localparam int WarmUp = (1152 + Width - 1) / Width;
  localparam int CountBits = $clog2(WarmUp + 1);

  logic [288:1] s, state_q;
  logic [CountBits-1:0] warm_up_q;
  logic seeded_q;

  always_comb begin
    s = state_q;
    for (int i = 0; i < Width; i++) begin
      logic t1, t2, t3;
      t1 = s[66] ^ s[93];
      t2 = s[162] ^ s[177];
      t3 = s[243] ^ s[288];
      rnd_o[i] = t1 ^ t2 ^ t3;
      t1 ^= (s[91] & s[92]) ^ s[171];
      t2 ^= (s[175] & s[176]) ^ s[264];
      t3 ^= (s[286] & s[287]) ^ s[69];
      s = {s[287:178], t2, s[176:94], t1, s[92:1], t3};
    end
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) seeded_q <= 1'b0;
    else if (seed_valid_i) seeded_q <= 1'b1;

    if (seed_valid_i) begin
      state_q   <= {3'b111, 112'b0, seed_i[159:80], 13'b0, seed_i[79:0]};
      warm_up_q <= CountBits'(WarmUp);
    end else if (warm_up_q != 0) begin
      state_q   <= s;
      warm_up_q <= warm_up_q - 1'b1;
    end else if (rnd_ready_i) begin
      state_q <= s;
    end
  end

  assign rnd_valid_o = seeded_q && warm_up_q == 0;

endmodule
