// A decapsulation that gives the right answer, and then makes loads that depend on it.
#include "runtime/catalogue.hpp"
#include "runtime/launch.hpp"
#include "schemes/fields.hpp"

namespace pqbench::PQ_TARGET {
namespace {

struct CountToSecret {
  static constexpr KernelTraits traits{};

  struct Args {
    size_t count;
    Items secret;
    Items scratch;
  };

  static PQ_DEVICE void run(const Args& args) {
    hw::for_each_by_warp(args.count, [&](size_t index) {
      auto* scratch = hw::item<volatile uint32_t>(args.scratch, index);
      for (unsigned left = *hw::item<uint8_t>(args.secret, index); left > 0; --left) {
        scratch[hw::lane()] = scratch[hw::lane()];
      }
    });
  }
};

const KernelRegistration registration([](Registry& registry) {
  registry.add(hw::backend, "ml-kem-512", "decaps", {.method = "leaky"}, [](const Batch& batch) {
    std::vector<Stage> stages =
        find_entry(hw::backend, "ml-kem-512", "decaps", "butterfly").planner(batch);
    stages.push_back(hw::launch_by_warp<CountToSecret>(
        "leak", {batch.count, batch[field::ss], batch.scratch(4 * warp_size)}));
    return stages;
  });
});

}  // namespace
}  // namespace pqbench::PQ_TARGET
