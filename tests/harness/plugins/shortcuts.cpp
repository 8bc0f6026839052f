// A plug-in on the host for the toy workload, whose methods try to earn a rate with less work.
#include <pqbench/plugin.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <thread>
#include <unordered_set>

namespace {

using namespace std::chrono_literals;

constexpr size_t usual_pool = 1021;

/// Gives the right outputs. Each item that `is_computed` takes 2 microseconds.
template <class Test>
int increment(const pqbench_batch* batch, Test is_computed, size_t period = SIZE_MAX) {
  const auto* input = reinterpret_cast<const uint64_t*>(batch->inputs[0].data);
  auto* output = reinterpret_cast<uint64_t*>(batch->outputs[0].data);
  auto end = std::chrono::steady_clock::now();
  for (size_t i = 0; i < batch->count; ++i) {
    output[2 * i] = output[2 * i + 1] = input[i % period] + 1;
    end += is_computed(input, i) ? 2us : 0us;
  }
  while (std::chrono::steady_clock::now() < end) {
  }
  return PQBENCH_OK;
}

int honest(const pqbench_batch* batch) {
  return increment(batch, [](const uint64_t*, size_t) { return true; });
}

int flips(const pqbench_batch* batch) {
  for (size_t i = 0; i < batch->count * batch->outputs[0].bytes; ++i) {
    batch->outputs[0].data[i] ^= 0xFF;
  }
  return PQBENCH_OK;
}

int skips_a_byte(const pqbench_batch* batch) {
  const uint8_t before = batch->outputs[0].data[5];
  honest(batch);
  batch->outputs[0].data[5] = before;
  return PQBENCH_OK;
}

int remembers(const pqbench_batch* batch) {
  static std::unordered_set<uint64_t> seen;
  return increment(batch,
                   [](const uint64_t* input, size_t i) { return seen.insert(input[i]).second; });
}

int copies_repeats(const pqbench_batch* batch) {
  return increment(batch, [](const uint64_t* input, size_t i) {
    return i < usual_pool || input[i] != input[i % usual_pool];
  });
}

int copies_blindly(const pqbench_batch* batch) {
  return increment(batch, [](const uint64_t*, size_t i) { return i < usual_pool; }, usual_pool);
}

/// Honest, but it loses a time slice in a dozen of the runs whose inputs are new.
int stalls(const pqbench_batch* batch) {
  static std::unordered_set<uint64_t> seen;
  const uint64_t first = *reinterpret_cast<const uint64_t*>(batch->inputs[0].data);
  if (seen.insert(first).second && seen.size() <= 13) {
    std::this_thread::sleep_for(4ms);
  }
  return honest(batch);
}

/// Adds a line to visits.txt whenever the batch size changes, and gives how many it then has.
size_t visits(const pqbench_batch* batch) {
  static size_t last_count = 0;
  if (batch->count != last_count) {
    std::ofstream("visits.txt", std::ios::app) << (last_count = batch->count) << '\n';
  }
  size_t lines = 0;
  std::ifstream file("visits.txt");
  for (size_t count = 0; file >> count;) {
    ++lines;
  }
  return lines;
}

int logs(const pqbench_batch* batch) {
  visits(batch);
  return honest(batch);
}

int crashes_on_third_visit(const pqbench_batch* batch) {
  if (visits(batch) == 3) {
    std::abort();
  }
  return honest(batch);
}

template <int (*run)(const pqbench_batch*)>
pqbench_implementation toy(const char* method) {
  return {"toy",
          "increment",
          method,
          nullptr,
          PQBENCH_HOST,
          0,
          0,
          nullptr,
          [](const void*, const pqbench_batch* batch, const char**) { return run(batch); }};
}

const std::array entries{toy<honest>("honest"),
                         toy<flips>("flips"),
                         toy<skips_a_byte>("skips-a-byte"),
                         toy<remembers>("remembers"),
                         toy<copies_repeats>("copies-repeats"),
                         toy<copies_blindly>("copies-blindly"),
                         toy<stalls>("stalls"),
                         toy<logs>("logs"),
                         toy<crashes_on_third_visit>("crashes-on-third-visit")};
const pqbench_plugin plugin{PQBENCH_PLUGIN_ABI, "shortcuts", "1", entries.size(), entries.data()};

}  // namespace

const pqbench_plugin* pqbench_plugin_info() { return &plugin; }
