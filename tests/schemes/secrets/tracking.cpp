#include "tests/schemes/secrets/tracking.hpp"

#include <valgrind/memcheck.h>

#include <algorithm>
#include <mutex>

#include "harness/check/trial.hpp"
#include "runtime/rules.hpp"
#include "tests/schemes/secrets/host_stage.hpp"

namespace pqbench::test {
namespace {

/// Definedness does not depend on values, so more items would show nothing more.
constexpr size_t batch_size = 1;

/// Any other buffer is secret, so a new scheme's are unless they are named here.
bool is_public(const std::string& buffer) { return buffer == field::pk || buffer == field::ct; }

bool holds_secrets(Items items, const Buffer& buffer) {
  Bytes undefined_bits(buffer.items(batch_size) * buffer.bytes);
  std::ignore = VALGRIND_GET_VBITS(items.base, undefined_bits.data(), undefined_bits.size());
  return std::ranges::any_of(undefined_bits, [](uint8_t bits) { return bits != 0; });
}

/// What the kernels declassify in one run.
std::mutex declassified_mutex;
std::vector<Bytes> declassified;

void declassify(const void* address, size_t bytes) {
  VALGRIND_MAKE_MEM_DEFINED(address, bytes);
  const auto* first = static_cast<const uint8_t*>(address);
  const std::scoped_lock lock(declassified_mutex);
  declassified.emplace_back(first, first + bytes);
}

}  // namespace

Exchange::Exchange(const Workload& workload) {
  std::vector<Record> records;
  for (size_t index = 0; index < batch_size; ++index) {
    Record& record = records.emplace_back(workload.make_input(0, index));
    for (auto& [name, bytes] : expected_outputs(workload, record)) {
      record[name] = std::move(bytes);
    }
    for (const auto& [name, bytes] : record) {
      if (is_public(name)) {
        public_strings.push_back(bytes);
      }
    }
  }
  data = make_dataset(workload, records);
}

std::vector<std::string> find_leaks(const Implementation& implementation, const Exchange& exchange,
                                    Path path) {
  const Workload& workload = *implementation.workload;
  std::map<std::string, Items> buffers;
  bool secrets_arrived = false;
  const std::function<void()> hide = [&] {
    for (const Buffer& buffer : workload.inputs) {
      if (!is_public(buffer.name)) {
        VALGRIND_MAKE_MEM_UNDEFINED(buffers[buffer.name].base,
                                    buffer.items(batch_size) * buffer.bytes);
      }
    }
  };
  // The harness goes on to compare all of it.
  const std::function<void()> reveal = [&] {
    secrets_arrived = std::ranges::any_of(workload.outputs, [&](const Buffer& buffer) {
      return holds_secrets(buffers[buffer.name], buffer);
    });
    for (const auto* list : {&workload.inputs, &workload.outputs}) {
      for (const Buffer& buffer : *list) {
        VALGRIND_MAKE_MEM_DEFINED(buffers[buffer.name].base,
                                  buffer.items(batch_size) * buffer.bytes);
      }
    }
  };
  Implementation tracked = implementation;
  tracked.plan = [&](const Batch& batch) {
    buffers = batch.buffers;
    std::vector<Launch> launches = implementation.plan(batch);
    launches.insert(launches.begin(), host_stage(hide));
    launches.push_back(host_stage(reveal));
    return launches;
  };

  const auto device = open_host_device(Backend::emulator);
  Trial trial(*device, tracked, exchange.data, batch_size, batch_size);
  choose_paths(*device, trial.launches(), path);
  if (path == Path::latency && !path_taken(trial.launches())) {
    return {};
  }
  choose_shapes(*device, trial.launches(), {}, {});
  emulator::on_declassify = declassify;
  declassified.clear();
  const unsigned errors_before = VALGRIND_COUNT_ERRORS;
  const Trial::Outcome outcome = trial.run(Clock::whole_job, /*flush_cache=*/false);

  std::vector<std::string> problems;
  if (VALGRIND_COUNT_ERRORS != errors_before) {
    problems.emplace_back("a branch or an address depends on a secret");
  }
  const auto is_known = [&](const Bytes& value) {
    return std::ranges::any_of(exchange.public_strings, [&](const Bytes& known) {
      return !std::ranges::search(known, value).empty();
    });
  };
  if (!std::ranges::all_of(declassified, is_known)) {
    problems.emplace_back("it declassifies bytes that are in no public key or ciphertext");
  }
  if (!secrets_arrived) {
    problems.emplace_back("no output depends on a secret, so nothing was tracked");
  }
  if (outcome.fault) {
    problems.push_back(*outcome.fault);
  }
  return problems;
}

}  // namespace pqbench::test
