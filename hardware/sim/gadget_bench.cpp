// gadget_bench GADGET INPUTS OUTPUTS: on every cycle, reads so many 16-bit fields from standard
// input and writes so many, as they stand before the clock's edge, to standard output.

#include <cstdio>
#include <cstdlib>

#include "Vtop.h"

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  Vtop top;
  top.gadget_i = std::atoi(argv[1]);
  const size_t inputs = std::atoi(argv[2]), outputs = std::atoi(argv[3]);
  if (2 * inputs > sizeof(top.fields_i) || 2 * outputs > sizeof(top.fields_o)) return 2;
  while (std::fread(top.fields_i.data(), 2, inputs, stdin) == inputs) {
    top.clk_i = 0;
    top.eval();
    std::fwrite(top.fields_o.data(), 2, outputs, stdout);
    top.clk_i = 1;
    top.eval();
  }
  return 0;
}
