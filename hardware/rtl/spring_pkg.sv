// Types, sizes and constant arithmetic shared by the SPRING cores.
package spring_pkg;

  // Values of spring_core's Variant parameter.
  localparam int Plain = 0;
  localparam int Rs = 1;
  localparam int Partial = 2;
  localparam int Full = 3;

  typedef enum logic [1:0] {
    CmdEvaluate = 2'd0,
    CmdStream   = 2'd1,
    CmdStop     = 2'd2,
    CmdWipe     = 2'd3
  } command_e;

  typedef enum logic [1:0] {
    ErrNone        = 2'd0,
    ErrNoKey       = 2'd1,
    ErrCounterEnd  = 2'd2,
    ErrEmptyBlocks = 2'd3
  } error_e;

  // A ring element crosses the pipeline in one pass: 8 rows of 16 entries, a row a step.
  localparam int Rows = 8;
  localparam int RowSize = 16;

  typedef logic [7:0] exponent_t;  // a logarithm to base 3
  typedef logic [8:0] residue_t;  // modulo 257, in 0..256
  typedef logic signed [8:0] value_t;  // modulo 257, in -1..255: the transform's input
  typedef logic signed [9:0] coefficient_t;  // modulo 257, in -15..271: the transform's output

  // Travels beside each row. Passes follow one another without gaps, with or without a block.
  typedef struct packed {
    logic       valid;  // the pass carries a block
    logic       page;   // alternates from pass to pass
    logic       last;   // the eighth step of the pass
    logic [2:0] row;    // each row comes once a pass, in any order
  } tag_t;

  // What one pass does to the subset sum. All zeros is the idle pass, which empties it.
  typedef struct packed {
    logic read;      // fetch a key unit, and refresh it if it is in shares
    logic keep;      // start from the previous sum rather than from zero
    logic add;       // the unit takes part
    logic subtract;  // with a minus sign
  } pass_t;

  // ---------------------------------------------------------------------------------- sizes

  function automatic int counter_bits(int k);
    return k == 128 ? 32 : k;
  endfunction

  function automatic int convert_latency(int shares);
    return 1 + 3 * (shares - 1);
  endfunction

  // The conversion's residues modulo 257, each drawn from 16 bits.
  function automatic int convert_residues(int shares);
    return (shares - 1) * (shares - 1);
  endfunction

  // The masked rounding adds its shares modulo 2^round_width.
  function automatic int round_width(int shares);
    return 9 + $clog2(shares);
  endfunction

  function automatic int round_latency(int shares);
    return shares - 1 + round_width(shares);
  endfunction

  function automatic int round_random_bits(int shares);
    return (shares - 1) * (round_width(shares) - 1) * shares * (shares - 1);
  endfunction

  localparam int ShuffleRandomBits = 16;

  // The width of spring_core's rnd_i. Unmasked cores ignore their one bit.
  function automatic int random_bits(int variant, int shares, int lanes);
    case (variant)
      Partial: return 8 * RowSize * (shares - 1) + ShuffleRandomBits;
      Full:
      return lanes * (8 * (shares - 1) + 16 * convert_residues(shares) + round_random_bits(shares));
      default: return 1;
    endcase
  endfunction

  // ---------------------------------------------------------------------- arithmetic modulo 257

  // base^exponent in 1..256, for constants. The exponent may be negative.
  function automatic int power(int base, int exponent);
    int result = 1;
    for (int i = 7; i >= 0; i--) result = result * result * (exponent[i] ? base : 1) % 257;
    return result;
  endfunction

  function automatic value_t to_value(residue_t residue);
    return residue[8] ? -9'sd1 : residue;
  endfunction

  // a - b in 0..256, for a and b in 0..256.
  function automatic residue_t subtract(residue_t a, residue_t b);
    logic [9:0] difference = {1'b0, a} - {1'b0, b};
    return difference[8:0] + (difference[9] ? 9'd257 : 9'd0);
  endfunction

endpackage
