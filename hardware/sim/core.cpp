// Runs that are too long for cocotb. flow/harness.py builds and calls this.
//
//   stream WORDS    stdin: key image, operand.  stdout: a line of counts, then the words.
//   residue WIPE    stdin: key image, operand.  stdout: every register, after a stream is wiped
//                   (or, if WIPE is 0, only stopped).
//   traces COUNT SEED PORT IMAGE ZERO
//                   stdout: register names, the trace length, then leakage traces. PORT and IMAGE
//                   are 0 to switch off the random port and the key image's masks. ZERO is 1 for
//                   an all-zero fixed key.

#include "core.h"

#include <iostream>
#include <map>
#include <regex>

namespace {

std::vector<uint8_t> read_bytes(size_t size) {
  std::vector<uint8_t> bytes(size);
  if (!std::cin.read(reinterpret_cast<char*>(bytes.data()), size)) {
    throw std::runtime_error("the input is too short");
  }
  return bytes;
}

template <typename T>
void write(const std::vector<T>& items) {
  std::cout.write(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
}

void start_stream(Core& core) {
  core.load_key(read_bytes(Core::kKeyWords * Core::kWordBytes));
  core.command(kStream, read_bytes(sizeof(core.top.cmd_data_i)));
}

// The low half of next_block_o, whether that is one integer or an array of them.
uint32_t next_block(const Core& core) {
  uint32_t low;
  std::memcpy(&low, &core.top.next_block_o, sizeof low);
  return low;
}

// The counts cover the whole blocks begun between the first word and the last.
void stream(size_t count) {
  struct Counts {
    uint64_t blocks, cycles, words, random_words;
  } first{}, last{};
  Core core(1);
  start_stream(core);
  std::vector<uint64_t> words;
  uint64_t blocks = 0, latency = 0;
  for (uint64_t start = core.cycles, idle = 0; words.size() < count; idle++) {
    if (core.top.error_o || idle > 100000) throw std::runtime_error("the stream ended early");
    if (core.top.out_valid_o) {
      if (words.empty()) latency = core.cycles - start;
      words.push_back(core.top.out_data_o);
      idle = 0;
    }
    const uint32_t block = next_block(core);
    core.tick();
    if (next_block(core) != block && !words.empty()) {
      last = {++blocks, core.cycles, words.size(), core.random_words};
      if (blocks == 1) first = last;
    }
  }
  std::cout << last.blocks - first.blocks << ' ' << last.cycles - first.cycles << ' '
            << last.words - first.words << ' '
            << (last.random_words - first.random_words) * core.random_bits << ' '
            << latency << '\n';
  write(words);
}

void residue(bool wipe) {
  Core core(1);
  start_stream(core);
  for (int i = 0; i < 20000 && !core.top.out_valid_o; i++) core.tick();
  core.top.out_ready_i = !wipe;
  for (int i = 0; i < 200; i++) core.tick();
  core.command(wipe ? kWipe : kStop);
  core.wait_until_idle();
  for (const Signal& reg : core.find("_q")) {
    std::cout << reg.name << std::hex;
    for (size_t i = 0; i < reg.size; i++) std::cout << ' ' << int{reg.data[i]};
    std::cout << '\n';
  }
}

// Counts the bits that flip. Copies of a register, in all lanes and shares, make one group.
class Meter {
  // The bytes of one group within one aligned word of the model's memory.
  struct Probe {
    const uint8_t* word;
    uint64_t mask, previous;
  };
  std::vector<std::vector<Probe>> probes_;

  // Of a key memory, only the units that a trace reads: the rest is never written.
  static constexpr size_t kUsedKeyBytes = 2 * 128;

 public:
  std::vector<std::string> groups;

  explicit Meter(Core& core) {
    const std::regex copy_index(
        R"((g_(share|lane|entry|butterfly|bank|twiddle|column|other|skew))\[\d+\])");
    std::map<std::string, std::map<const uint8_t*, uint64_t>> masks;
    for (const Signal& reg : core.find("_q")) {
      auto& group = masks[std::regex_replace(reg.name, copy_index, "$1")];
      const size_t size = ends_with(reg.name, "s_memory_q") ? kUsedKeyBytes : reg.size;
      for (const uint8_t* byte = reg.data; byte < reg.data + size; byte++) {
        const size_t offset = reinterpret_cast<uintptr_t>(byte) % 8;
        group[byte - offset] |= uint64_t{0xff} << 8 * offset;
      }
    }
    for (const auto& [name, words] : masks) {
      groups.push_back(name);
      probes_.emplace_back();
      for (const auto& [word, mask] : words) probes_.back().push_back({word, mask, 0});
    }
  }

  // Writes each group's flips since the last call.
  void sample(uint16_t* counters) {
    for (std::vector<Probe>& group : probes_) {
      int flips = 0;
      for (Probe& probe : group) {
        uint64_t now;
        std::memcpy(&now, probe.word, sizeof now);
        flips += __builtin_popcountll((now ^ probe.previous) & probe.mask);
        probe.previous = now;
      }
      *counters++ = flips;
    }
  }
};

// One trace is a stream of blocks 2 and 3: add s_0, s_1 and a, emit, subtract s_0, emit.
class Tracer {
  Core& core_;
  Meter& meter_;
  const uint8_t* beat_;

 public:
  Tracer(Core& core, Meter& meter)
      : core_(core), meter_(meter), beat_(core.find(".beat").at(0).data) {}

  // A row for each beat, so that a rejected random word does not put traces out of step.
  void run(std::vector<uint16_t>& trace) {
    const size_t width = meter_.groups.size();
    trace.assign(width, 0);
    meter_.sample(trace.data());
    trace.clear();
    core_.command(kStream, {2});
    for (int cycles = 0; core_.top.busy_o; cycles++) {
      if (cycles > 100000) throw std::runtime_error("the core stays busy");
      core_.top.cmd_op_i = kStop;
      core_.top.cmd_valid_i = next_block(core_) == 4;
      core_.settle();
      const bool moves = *beat_;
      core_.edge();
      if (!moves) continue;
      trace.resize(trace.size() + width);
      meter_.sample(&trace[trace.size() - width]);
    }
    core_.top.cmd_valid_i = 0;
  }
};

// Writes a fresh sharing of a, s_0 and s_1 straight into the memories, to save a wipe and a load.
void plant_key(Core& core, const std::vector<Signal>& a_memories,
               const std::vector<Signal>& s_memories, std::vector<uint8_t> key, bool masked) {
  std::vector<uint8_t> mask(key.size());
  for (size_t d = Core::kShares; d-- > 0;) {
    if (d > 0 && masked) fill(core.generator, mask.data(), mask.size());
    if (d == 0) mask = key;
    for (size_t i = 0; i < key.size(); i++) key[i] -= mask[i];
    std::memcpy(a_memories.at(d).data, &mask[0], 128);
    std::memcpy(s_memories.at(d).data, &mask[128], 256);
  }
}

void traces(size_t count, uint64_t seed, bool port_on, bool image_masked, bool zero_key) {
  Core core(seed);
  core.random_port_on = port_on;
  if (!port_on) std::memset(static_cast<void*>(&core.top.rnd_i), 0, sizeof(core.top.rnd_i));
  core.load_key(std::vector<uint8_t>(Core::kKeyWords * Core::kWordBytes));
  const auto a_memories = core.find(".a_memory_q"), s_memories = core.find(".s_memory_q");

  Meter meter(core);
  Tracer tracer(core, meter);
  std::vector<uint16_t> trace;
  tracer.run(trace);
  const size_t length = trace.size();
  for (const std::string& group : meter.groups) std::cout << group << ' ';
  std::cout << '\n' << length / meter.groups.size() << '\n';

  std::vector<uint8_t> fixed_key(3 * 128), random_key(3 * 128);
  if (!zero_key) fill(core.generator, fixed_key.data(), fixed_key.size());
  for (size_t i = 0; i < count; i++) {
    const uint16_t is_fixed = core.generator() & 1;
    fill(core.generator, random_key.data(), random_key.size());
    plant_key(core, a_memories, s_memories, is_fixed ? fixed_key : random_key, image_masked);
    tracer.run(trace);
    if (trace.size() != length) throw std::runtime_error("traces differ in length");
    trace.push_back(is_fixed);
    write(trace);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const auto number = [&](size_t i) { return std::stoull(arguments.at(i)); };
  std::ios::sync_with_stdio(false);
  if (arguments.at(0) == "stream") {
    stream(number(1));
  } else if (arguments.at(0) == "residue") {
    residue(number(1));
  } else if (arguments.at(0) == "traces") {
    traces(number(1), number(2), number(3), number(4), number(5));
  } else {
    throw std::runtime_error("unknown mode");
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "harness: " << error.what() << '\n';
  return 1;
}
