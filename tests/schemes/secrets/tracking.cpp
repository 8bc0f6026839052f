#include "tests/schemes/secrets/tracking.hpp"

#include <valgrind/memcheck.h>

#include <algorithm>
#include <bit>
#include <mutex>

#include "harness/check/checker.hpp"
#include "kernels/hw/decisions.hpp"
#include "kernels/hw/secrets.hpp"
#include "runtime/rules.hpp"
#include "tests/schemes/secrets/host_stage.hpp"

namespace pqbench::test {
namespace {

/// Definedness does not depend on values, so more items would show nothing more.
constexpr size_t batch_size = 1;

bool holds_secrets(const std::byte* items, const Buffer& buffer) {
  Bytes undefined_bits(buffer.items(batch_size) * buffer.bytes);
  std::ignore = VALGRIND_GET_VBITS(items, undefined_bits.data(), undefined_bits.size());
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

/// What each thread reveals of its decisions in that run.
std::map<Decision, std::vector<uint32_t>> decided;

void note_decision(Decision decision, uint32_t* value) {
  VALGRIND_MAKE_MEM_DEFINED(value, sizeof *value);
  const std::scoped_lock lock(declassified_mutex);
  decided[decision].push_back(*value);
}

/// Only a signature scheme may reveal any. Its key generation has only skips. A rejection is one
/// bit, and the hints are those of the signature, whose last byte counts them.
bool are_decisions_allowed(const Exchange& exchange) {
  const Spec& spec = exchange.data.workload->spec;
  if (spec.op != "sign") {
    const bool makes_signing_keys = std::ranges::any_of(all_specs(), [&](const Spec& other) {
      return other.scheme == spec.scheme && other.op == "sign";
    });
    return decided.size() == (makes_signing_keys ? decided.count(Decision::skips) : 0);
  }
  int hints = 0;
  for (const uint32_t bits : decided[Decision::hints]) {
    hints += std::popcount(bits);
  }
  return hints == exchange.data.outputs.front().back() &&
         std::ranges::all_of(decided[Decision::rejection], [](uint32_t bit) { return bit <= 1; });
}

}  // namespace

Exchange::Exchange(const Workload& workload) {
  std::vector<Record> records;
  for (size_t index = 0; index < batch_size; ++index) {
    Record& record = records.emplace_back(workload.oracle.make_input(0, index));
    for (auto& [name, bytes] : expected_outputs(workload, record)) {
      record[name] = std::move(bytes);
    }
    for (const auto& [name, bytes] : record) {
      if (name == field::pk || name == field::ct) {
        public_strings.push_back(bytes);
      }
    }
  }
  data = make_dataset(workload, records);
}

std::vector<std::string> find_leaks(const Implementation& implementation, const Exchange& exchange,
                                    Path path) {
  const Workload& workload = *implementation.workload;
  std::map<std::string, std::byte*> buffers;
  bool secrets_arrived = false;
  const std::function<void()> hide = [&] {
    for (const Buffer& buffer : workload.spec.inputs) {
      if (buffer.is_secret) {
        VALGRIND_MAKE_MEM_UNDEFINED(buffers[buffer.name], buffer.items(batch_size) * buffer.bytes);
      }
    }
  };
  // The harness goes on to compare all of it.
  const std::function<void()> reveal = [&] {
    secrets_arrived = std::ranges::any_of(workload.spec.outputs, [&](const Buffer& buffer) {
      return holds_secrets(buffers[buffer.name], buffer);
    });
    for (const auto* list : {&workload.spec.inputs, &workload.spec.outputs}) {
      for (const Buffer& buffer : *list) {
        if (!buffer.is_variable) {
          VALGRIND_MAKE_MEM_DEFINED(buffers[buffer.name], buffer.items(batch_size) * buffer.bytes);
        }
      }
    }
  };
  Implementation tracked = implementation;
  tracked.planner = [&](const Batch& batch) {
    std::vector<Stage> stages = implementation.planner(batch);
    stages.insert(stages.begin(), host_stage(hide));
    stages.push_back(host_stage(reveal));
    return stages;
  };

  const auto device = open_device(Backend::emulator);
  Checker checker(*device, tracked, exchange.data, batch_size, batch_size);
  const Job job = checker.job(choose_schedule(checker.plan(), device->executor(), {.path = path}));
  if (path != Path::throughput && !path_of(job.schedule)) {
    return {};
  }
  for (size_t i = 0; i < job.buffers.size(); ++i) {
    buffers[workload.spec.buffer(i).name] = job.buffers[i].device;
  }
  emulator::on_declassify = declassify;
  emulator::on_decision = note_decision;
  declassified.clear();
  decided.clear();
  const unsigned errors_before = VALGRIND_COUNT_ERRORS;
  const std::optional<std::string> fault = checker.run(job.schedule);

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
  if (!are_decisions_allowed(exchange)) {
    problems.emplace_back("it reveals a decision that the scheme keeps secret");
  }
  if (!secrets_arrived) {
    problems.emplace_back("no output depends on a secret, so nothing was tracked");
  }
  if (fault) {
    problems.push_back(*fault);
  }
  return problems;
}

}  // namespace pqbench::test
