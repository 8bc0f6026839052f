// pqbench-sanitized short|all|unsound-NAME: runs implementations in the emulator, and prints a line
// for each run. `short` leaves out those whose kernels have all run already.
//
// It does without the checker, whose guard bytes would hide a stray read from the sanitizer.
#include <sanitizer/asan_interface.h>

#include <algorithm>
#include <iostream>
#include <new>
#include <set>

#include "base/sizes.hpp"
#include "runtime/catalogue.hpp"
#include "runtime/executor.hpp"
#include "runtime/rules.hpp"
#include "schemes/common/reference/workloads.hpp"

namespace pqbench {
namespace {

/// Each piece has just its size, in whole words: a string of odd length is read by aligned words.
class ExactMemory {
 public:
  std::byte* allocate(size_t bytes) {
    static constexpr std::align_val_t alignment{Plan::workspace_alignment};
    bytes = round_up(bytes, 4);
    auto* piece = static_cast<std::byte*>(operator new(bytes, alignment));
    pieces_.emplace_back(piece, [](std::byte* freed) { operator delete(freed, alignment); });
    std::fill_n(piece, bytes, std::byte{0xC5});
    return piece;
  }

  std::byte* allocate_workspace(const Plan& plan) {
    std::byte* workspace = allocate(plan.workspace_bytes());
    __asan_poison_memory_region(workspace, plan.workspace_bytes());
    for (const auto [offset, bytes] : plan.scratch()) {
      __asan_unpoison_memory_region(workspace + offset, round_up(bytes, 4));
    }
    return workspace;
  }

 private:
  std::vector<std::shared_ptr<std::byte>> pieces_;
};

/// Each buffer of a batch, with the outputs that it should get.
std::vector<Bytes> make_buffers(const Workload& workload, size_t batch) {
  // One item in two has an unusual message.
  const Oracle& usual = workload.oracle;
  const Oracle mixed = usual.for_messages ? usual.for_messages(std::nullopt) : usual;
  std::vector<Bytes> buffers(workload.spec.buffer_count());
  for (size_t index = 0; index < batch; ++index) {
    Record record = (index % 2 == 0 ? mixed : usual).make_input(0, index);
    const Record outputs = expected_outputs(workload, record);
    Extent last{};
    for (size_t i = 0; i < buffers.size(); ++i) {
      const Buffer& buffer = workload.spec.buffer(i);
      const ByteView item =
          buffer.is_extents
              ? ByteView(reinterpret_cast<const uint8_t*>(&last), sizeof last)
              : ByteView((i < workload.spec.inputs.size() ? record : outputs).at(buffer.name));
      const Extent extent{buffers[i].size(), item.size()};
      if (index < buffer.items(batch)) {
        buffers[i].insert(buffers[i].end(), item.begin(), item.end());
      }
      last = extent;
    }
  }
  return buffers;
}

bool gives_right_outputs(Executor& executor, const Plan& plan, const Schedule& schedule,
                         const std::vector<Bytes>& buffers) {
  const size_t inputs = plan.spec().inputs.size();
  ExactMemory memory;
  std::vector<Binding> bindings;
  for (const Bytes& buffer : buffers) {
    bindings.push_back({.device = memory.allocate(buffer.size()), .variable_bytes = buffer.size()});
    if (bindings.size() <= inputs) {
      std::ranges::copy(std::as_bytes(ByteView(buffer)), bindings.back().device);
    }
  }
  executor.prepare(plan, schedule);
  executor.enqueue(plan, schedule, bindings, memory.allocate_workspace(plan), nullptr);
  return std::ranges::equal(buffers, bindings, [](const Bytes& buffer, const Binding& binding) {
    return std::ranges::equal(std::as_bytes(ByteView(buffer)),
                              std::span(binding.device, buffer.size()));
  });
}

/// The rules', but with each stage's kernel of this number, or else its last.
Schedule schedule_with(const Plan& plan, Executor& executor, size_t number) {
  Schedule schedule = choose_schedule(plan, executor);
  for (size_t i = 0; i < schedule.stages.size(); ++i) {
    const std::vector<StageKernel>& kernels = plan.stages()[i].kernels;
    const StageKernel& chosen = kernels[std::min(number, kernels.size() - 1)];
    if (StageSchedule& stage = schedule.stages[i]; stage.mapping != chosen.mapping) {
      stage.mapping = chosen.mapping;
      stage.shape = {2, chosen.kernel.traits.default_block};
    }
  }
  return schedule;
}

/// Says whether any was new.
bool add_kernels(const Plan& plan, const Schedule& schedule,
                 std::set<void (*)(const void*)>& seen) {
  const size_t before = seen.size();
  for (size_t i = 0; i < schedule.stages.size(); ++i) {
    seen.insert(plan.stages()[i].find(schedule.stages[i].mapping)->kernel.emulated_entry);
  }
  return seen.size() > before;
}

bool run(std::string_view selection) {
  const bool is_short = selection != "all";
  const auto is_selected = [&](const std::string& method) {
    return method.starts_with("unsound") ? method == selection
                                         : selection == "short" || selection == "all";
  };
  const auto executor = make_host_executor(Backend::emulator);
  std::set<void (*)(const void*)> seen;
  bool all_right = true;
  for (const Workload& workload : all_workloads()) {
    const Spec& spec = all_specs()[&workload - all_workloads().data()];
    // A verifier's items reach its malformed hints.
    const size_t batch = is_short              ? 1
                         : spec.op == "verify" ? workload.oracle.effort.checking_batch
                                               : 3;
    std::vector<Bytes> buffers;
    for (const CatalogueEntry& entry : catalogue()) {
      const std::string method = entry.variant.method.value_or("-");
      if (entry.spec != &spec || !is_selected(method)) {
        continue;
      }
      if (!is_short) {
        seen.clear();
      }
      const Plan plan(spec, entry.planner, batch, {.guard_bytes = Plan::workspace_alignment});
      for (size_t number = 0; number < all_paths.size(); ++number) {
        const Schedule schedule = schedule_with(plan, *executor, number);
        if (!add_kernels(plan, schedule, seen)) {
          continue;
        }
        // First, so that a sanitizer's report follows its implementation's name.
        std::cout << spec.scheme << ' ' << spec.op << ' ' << method << ": " << std::flush;
        if (buffers.empty()) {
          buffers = make_buffers(workload, batch);
        }
        const bool is_right = gives_right_outputs(*executor, plan, schedule, buffers);
        std::cout << (is_right ? "right\n" : "wrong\n");
        all_right &= is_right;
      }
    }
  }
  return all_right;
}

}  // namespace
}  // namespace pqbench

int main(int argc, char** argv) try {
  if (argc != 2) {
    throw std::invalid_argument("usage: pqbench-sanitized short|all|unsound-NAME");
  }
  return pqbench::run(argv[1]) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
