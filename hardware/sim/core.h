// Drives a compiled spring_core, and reaches its registers by name.
#pragma once

#include <cstdint>
#include <cstring>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "Vtop.h"
#include "verilated.h"
#include "verilated_syms.h"

enum Command { kEvaluate, kStream, kStop, kWipe };

struct Signal {
  std::string name;
  uint8_t* data;
  size_t size;
};

inline bool ends_with(const std::string& text, const std::string& suffix) {
  return text.size() >= suffix.size() && text.rfind(suffix) == text.size() - suffix.size();
}

inline void fill(std::mt19937_64& generator, void* destination, size_t size) {
  for (size_t i = 0; i < size; i += 8) {
    const uint64_t word = generator();
    std::memcpy(static_cast<uint8_t*>(destination) + i, &word, std::min<size_t>(8, size - i));
  }
}

class Core {
  VerilatedContext context_;

 public:
  Vtop top{&context_};
  std::mt19937_64 generator;
  bool random_port_on = true;
  uint64_t cycles = 0, random_words = 0;
  const int random_bits = *reinterpret_cast<int*>(find(".RandomBits").at(0).data);

  static constexpr size_t kWordBytes = sizeof(top.key_data_i);
  static constexpr size_t kShares = kWordBytes / 16;
  static constexpr size_t kKeyWords = 8 * (8 * sizeof(top.cmd_data_i) + 1);

  explicit Core(uint64_t seed) : generator(seed) {
    top.rnd_valid_i = top.out_ready_i = 1;
    top.rst_ni = 0;
    tick();
    top.rst_ni = 1;
    wait_until_idle();
  }

  // The visible signals whose names end so, in order of name.
  std::vector<Signal> find(const std::string& suffix) {
    std::vector<Signal> signals;
    for (const auto& [scope_name, scope] : *context_.scopeNameMap()) {
      if (!scope->varsp()) continue;
      for (const auto& [name, variable] : *scope->varsp()) {
        const std::string path = std::string(scope_name) + "." + name;
        if (!ends_with(path, suffix)) continue;
        signals.push_back({path, static_cast<uint8_t*>(variable.datap()), variable.totalSize()});
      }
    }
    return signals;
  }

  // Applies the inputs, so that outputs can be read before the clock's edge.
  void settle() {
    top.clk_i = 0;
    top.eval();
  }

  void edge() {
    const bool took_randomness = top.rnd_ready_o;
    top.clk_i = 1;
    top.eval();
    cycles++;
    random_words += took_randomness;
    if (took_randomness && random_port_on) draw_randomness();
  }

  void tick() {
    settle();
    edge();
  }

  void wait_until_idle() {
    for (int waited = 0; top.busy_o; waited++) {
      if (waited > 100000) throw std::runtime_error("the core stays busy");
      tick();
    }
  }

  void load_key(const std::vector<uint8_t>& image) {
    top.key_valid_i = 1;
    for (size_t word = 0; word < kKeyWords; word++) {
      std::memcpy(&top.key_data_i, &image.at(word * kWordBytes), kWordBytes);
      tick();
    }
    top.key_valid_i = 0;
    tick();
    if (!top.key_loaded_o) throw std::runtime_error("the core did not take its key");
  }

  // Offers a command for the next cycle. Its operand is little-endian.
  void offer(Command command, const std::vector<uint8_t>& operand = {}) {
    std::memset(static_cast<void*>(&top.cmd_data_i), 0, sizeof(top.cmd_data_i));
    std::copy(operand.begin(), operand.end(), reinterpret_cast<uint8_t*>(&top.cmd_data_i));
    top.cmd_op_i = command;
    top.cmd_valid_i = 1;
  }

  void command(Command command, const std::vector<uint8_t>& operand = {}) {
    offer(command, operand);
    settle();
    if (!top.cmd_ready_o) throw std::runtime_error("the core refused a command");
    edge();
    top.cmd_valid_i = 0;
  }

 private:
  void draw_randomness() {
    auto* bytes = reinterpret_cast<uint8_t*>(&top.rnd_i);
    fill(generator, bytes, (random_bits + 7) / 8);
    if (random_bits % 8) bytes[random_bits / 8] &= (1 << random_bits % 8) - 1;
  }
};
