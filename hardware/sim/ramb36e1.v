// The one mode of the Virtex-6 block RAM that the netlists use: 512 words of 72 bits, simple dual
// port, no output register. Yosys's own simulation library has only this cell's outline.
module RAMB36E1 #(
    parameter RAM_MODE = "", DOA_REG = 0, DOB_REG = 0, READ_WIDTH_A = 0, WRITE_WIDTH_B = 0,
    // These make no difference in this mode, short of a reset or a collision.
    parameter READ_WIDTH_B = 0, WRITE_WIDTH_A = 0, WRITE_MODE_A = "", WRITE_MODE_B = "",
    parameter SRVAL_A = 0, SRVAL_B = 0
) (
    input         CLKARDCLK, CLKBWRCLK, ENARDEN, ENBWREN,
    input         REGCEAREGCE, REGCEB, RSTRAMARSTRAM, RSTRAMB, RSTREGARSTREG, RSTREGB,
    input  [15:0] ADDRARDADDR, ADDRBWRADDR,
    input  [31:0] DIADI, DIBDI,
    input  [ 3:0] DIPADIP, DIPBDIP, WEA,
    input  [ 7:0] WEBWE,
    output [31:0] DOADO, DOBDO,
    output [ 3:0] DOPADOP, DOPBDOP
);

  initial begin
    if (RAM_MODE != "SDP" || DOA_REG || DOB_REG || READ_WIDTH_A != 72 || WRITE_WIDTH_B != 72) begin
      $fatal(1, "%m: this mode is not modelled");
    end
  end

  reg [71:0] words[0:511];
  reg [71:0] word;

  wire [8:0] read_address = ADDRARDADDR[14:6], write_address = ADDRBWRADDR[14:6];
  wire writes = ENBWREN && |WEBWE;

  wire [63:0] data = {DIBDI, DIADI};
  wire [7:0] parity = {DIPBDIP, DIPADIP};

  integer i;
  always @(posedge CLKBWRCLK) begin
    for (i = 0; i < 8; i = i + 1) begin
      if (ENBWREN && WEBWE[i]) begin
        words[write_address][8*i+:8] <= data[8*i+:8];
        words[write_address][64+i]   <= parity[i];
      end
    end
  end

  // A reset or a collision gives unknown bits, which fail a test.
  always @(posedge CLKARDCLK) begin
    if (ENARDEN) begin
      word <= RSTRAMARSTRAM || writes && read_address == write_address ? 72'bx :
          words[read_address];
    end
  end

  assign {DOPBDOP, DOPADOP, DOBDO, DOADO} = word;

endmodule
