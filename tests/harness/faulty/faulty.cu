// Kernels that the harness must catch, each registered as a method named for its fault.
#include <algorithm>

#include "runtime/catalogue.hpp"
#include "runtime/launch.hpp"

namespace pqbench::PQ_TARGET {
namespace {

enum class Fault : uint8_t {
  none,
  writes_nothing,
  drifts,
  writes_past_end,
  writes_before_start,
  writes_to_input,
  overruns_scratch,
  reuses_scratch,
  spoils_last_item,
  lacks_barrier,
  skips_barrier,
  crashes_at_96,
  hangs_at_96,
  leaves_range,
};

#ifdef __CUDACC__
__device__
#endif
    unsigned launches_so_far = 0;

/// A thread to an item. The value passes through scratch memory, and through a neighbour's slot of
/// shared memory.
struct Increment {
  static constexpr KernelTraits traits{.shared_per_warp = warp_size * sizeof(uint64_t)};

  struct Args {
    Fault fault;
    size_t count;
    Items input;
    Items scratch;
    Items output;
  };

  static PQ_DEVICE void run(const Args& args) {
    auto* shared = reinterpret_cast<uint64_t*>(hw::shared_memory());
    const unsigned thread = hw::thread_index();
    for (size_t first = hw::grid_thread() - thread; first < args.count;
         first += hw::grid_threads()) {
      const size_t index = first + thread;
      // Each thread but the first is given its value by the thread before it.
      for (unsigned slot = thread == 0 ? 0 : thread + 1; slot <= thread + 1; ++slot) {
        if (slot < hw::block_threads() && first + slot < args.count) {
          shared[slot] = *hw::item<uint64_t>(args.input, first + slot) + 1;
        }
      }
      if (args.fault != Fault::lacks_barrier &&
          (args.fault != Fault::skips_barrier || thread > 0)) {
        hw::sync_block();
      }
      if (index < args.count) {
        write(args, index, shared[thread]);
      }
      hw::sync_block();
    }
  }

  static PQ_DEVICE void write(const Args& args, size_t index, uint64_t value) {
    const bool is_last = index + 1 == args.count;
    const unsigned launch = is_last ? ++launches_so_far : 0;
    hw::assert_range(index, 0, args.count - (args.fault == Fault::leaves_range ? 2 : 1),
                     "the index");
    auto* scratch = hw::item<uint64_t>(args.scratch, index);
    if (args.fault != Fault::reuses_scratch || launch <= 1) {
      *scratch = value;
    }
    auto* output = hw::item<uint64_t>(args.output, index);
    for (size_t i = 0; i < args.output.stride / 8 && args.fault != Fault::writes_nothing; ++i) {
      output[i] = *scratch;
    }
    if (is_last) {
      misbehave(args, launch);
    }
  }

  static PQ_DEVICE void misbehave(const Args& args, unsigned launch) {
    auto* end = hw::item<uint8_t>(args.output, args.count);
    const bool at_96 = hw::block_threads() == 96;
    if (args.fault == Fault::spoils_last_item || (args.fault == Fault::drifts && launch == 11)) {
      end[-1] ^= 1;
    } else if (args.fault == Fault::writes_past_end) {
      end[0] = 0;
    } else if (args.fault == Fault::writes_before_start) {
      hw::item<uint8_t>(args.output, 0)[-1] = 0;
    } else if (args.fault == Fault::writes_to_input) {
      hw::item<uint8_t>(args.input, args.count - 1)[3] ^= 1;
    } else if (args.fault == Fault::overruns_scratch) {
      *hw::item<uint8_t>(args.scratch, args.count) = 0;
    } else if (args.fault == Fault::crashes_at_96 && at_96) {
      *hw::item<volatile uint8_t>({nullptr, 1}, args.count) = 0;
    }
    while (args.fault == Fault::hangs_at_96 && at_96 && *static_cast<volatile uint8_t*>(end) != 0) {
    }
  }
};

void add_toy(Registry& registry, const char* scheme, const char* method, Fault fault) {
  registry.add(hw::backend, scheme, "increment", {.method = method}, [fault](const Batch& batch) {
    return std::vector{method_stage(hw::launch<Increment>(
        "increment", batch.count,
        {fault, batch.count, batch["input"], batch.scratch(sizeof(uint64_t)), batch["output"]}))};
  });
}

/// The real decapsulation without one of its stages.
void add_decaps_without(Registry& registry, const char* method, const char* stage) {
  registry.add(hw::backend, "ml-kem-768", "decaps", {.method = method},
               [stage](const Batch& batch) {
                 std::vector<Stage> stages =
                     find_entry(hw::backend, "ml-kem-768", "decaps", "butterfly").planner(batch);
                 std::erase_if(stages, [&](const Stage& real) { return real.name == stage; });
                 return stages;
               });
}

/// The real encapsulation, but one stage does not say that it writes anything.
void add_encaps_hiding(Registry& registry, const char* method, const char* stage) {
  registry.add(hw::backend, "ml-kem-768", "encaps", {.method = method},
               [stage](const Batch& batch) {
                 std::vector<Stage> stages =
                     find_entry(hw::backend, "ml-kem-768", "encaps", "butterfly").planner(batch);
                 std::ranges::find(stages, stage, &Stage::name)->writes = Writes{};
                 return stages;
               });
}

const KernelRegistration registration([](Registry& registry) {
  add_toy(registry, "toy", "good", Fault::none);
  add_toy(registry, "toy", "writes-nothing", Fault::writes_nothing);
  add_toy(registry, "toy", "drifts", Fault::drifts);
  add_toy(registry, "toy", "writes-past-end", Fault::writes_past_end);
  add_toy(registry, "toy", "writes-before-start", Fault::writes_before_start);
  add_toy(registry, "toy", "writes-to-input", Fault::writes_to_input);
  add_toy(registry, "toy", "overruns-scratch", Fault::overruns_scratch);
  add_toy(registry, "toy", "reuses-scratch", Fault::reuses_scratch);
  add_toy(registry, "toy", "spoils-last-item", Fault::spoils_last_item);
  add_toy(registry, "toy", "lacks-barrier", Fault::lacks_barrier);
  add_toy(registry, "toy", "skips-barrier", Fault::skips_barrier);
  add_toy(registry, "toy", "crashes-at-96", Fault::crashes_at_96);
  add_toy(registry, "toy", "hangs-at-96", Fault::hangs_at_96);
  add_toy(registry, "toy", "leaves-range", Fault::leaves_range);
  add_toy(registry, "wide-toy", "spoils-last-item", Fault::spoils_last_item);
  add_decaps_without(registry, "lacks-matrix", "sample-matrix");
  add_encaps_hiding(registry, "hides-write", "sample-matrix");
  add_decaps_without(registry, "never-rejects", "reencrypt");
});

}  // namespace
}  // namespace pqbench::PQ_TARGET
