// The key, in additive shares modulo 256. With more than one share, each row that is read is
// refreshed and written back, so no stored sharing is used twice.
//
// Order:        Shares - 1. Each share has its own memories and registers.
// Latency:      2 steps.
// Random bits:  128 (Shares - 1) a step.
// Assumptions:  The image is a uniform sharing. Successive passes read different units, so a
//               write-back never meets a read of the same word.
module spring_key_memory
  import spring_pkg::*;
#(
    parameter  int K           = 64,
    parameter  int Shares      = 1,
    localparam int AddressBits = $clog2(K) + 4,
    localparam int RandomBits  = Shares > 1 ? 8 * RowSize * (Shares - 1) : 1
) (
    input  logic                                clk_i,
    input  logic                                step_i,
    input  logic      [         RandomBits-1:0] rnd_i,
    // Loading and wiping, which do not wait for step_i.
    input  logic                                wiping_i,
    input  logic                                load_i,
    input  logic      [        AddressBits-1:0] load_address_i,
    input  exponent_t [Shares-1:0][RowSize-1:0] load_row_i,
    // Addresses are {unit, row}. Unit i < K is s_i, and any other is a.
    input  logic                                read_i,
    input  logic      [        AddressBits-1:0] read_address_i,
    output exponent_t [Shares-1:0][RowSize-1:0] row_o
);

  localparam int InA = AddressBits - 1;

  exponent_t [Shares-1:0][RowSize-1:0] stored, refreshed;
  logic [AddressBits-1:0] read_address_q, write_address_q;
  logic read_q, write_q;

  always_ff @(posedge clk_i) begin
    if (step_i) begin
      read_q         <= read_i;
      read_address_q <= read_address_i;
    end
    if (wiping_i || load_i) begin
      write_q         <= 1'b1;
      write_address_q <= load_address_i;
    end else if (step_i) begin
      write_q <= Shares > 1 && read_q;
      if (Shares > 1) write_address_q <= read_address_q;
    end
  end

  for (genvar d = 0; d < Shares; d++) begin : g_share
    // a is kept apart because the s_i fill their block RAMs exactly.
    (* no_rw_check *) logic [8*RowSize-1:0] s_memory_q[K*Rows];
    logic [8*RowSize-1:0] a_memory_q[Rows];
    logic [8*RowSize-1:0] s_row_q, row_q;

    always_ff @(posedge clk_i) begin
      if (write_q && !write_address_q[InA]) s_memory_q[write_address_q[InA-1:0]] <= row_q;
      if (wiping_i || step_i && read_i && !read_address_i[InA]) begin
        s_row_q <= s_memory_q[read_address_i[InA-1:0]];
      end
    end

    always_ff @(posedge clk_i) begin
      if (write_q && write_address_q[InA]) a_memory_q[write_address_q[2:0]] <= row_q;
    end

    assign stored[d] = read_address_q[InA] ? a_memory_q[read_address_q[2:0]] : s_row_q;

    // Everything that is written passes through this register.
    always_ff @(posedge clk_i) begin
      if (wiping_i || step_i && !read_q) row_q <= '0;
      else if (load_i) row_q <= load_row_i[d];
      else if (step_i) row_q <= refreshed[d];
    end

    assign row_o[d] = row_q;
  end

  if (Shares == 1) begin : g_unmasked
    logic unused_rnd;
    assign unused_rnd = rnd_i;
    assign refreshed  = stored;
  end else begin : g_masked
    for (genvar l = 0; l < RowSize; l++) begin : g_entry
      exponent_t [Shares-1:0] old_shares, new_shares;

      for (genvar d = 0; d < Shares; d++) begin : g_share
        assign old_shares[d]   = stored[d][l];
        assign refreshed[d][l] = new_shares[d];
      end

      spring_refresh #(
          .Shares(Shares)
      ) u_refresh (
          .shares_i(old_shares),
          .rnd_i   (rnd_i[8*(Shares-1)*l+:8*(Shares-1)]),
          .shares_o(new_shares)
      );
    end
  end

endmodule
