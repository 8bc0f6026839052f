// Decapsulations that give the right answer, and then leak it. Each is a method named for its leak.
#include "kernels/hw/decisions.hpp"
#include "runtime/catalogue.hpp"
#include "runtime/launch.hpp"
#include "schemes/fields.hpp"

namespace pqbench::PQ_TARGET {
namespace {

enum class Leak : uint8_t { branch, address, declassification, decision };

/// The shared secret is at the far end of every stage, so a mark that any of them lost would show.
struct LeakSecret {
  static constexpr KernelTraits traits{};

  struct Args {
    size_t count;
    Leak leak;
    Items secret;
    Items scratch;
  };

  static PQ_DEVICE void run(const Args& args) {
    hw::for_each_by_warp(args.count, [&](size_t index) {
      const auto* secret = hw::item<uint8_t>(args.secret, index);
      auto* scratch = hw::item<volatile uint8_t>(args.scratch, index);
      if (args.leak == Leak::declassification) {
        hw::declassify(secret, 16);
      } else if (args.leak == Leak::decision) {
        scratch[hw::reveal(Decision::rejection, secret[0] % 2)] = 1;
      } else if (args.leak == Leak::address) {
        scratch[secret[0]] = 1;
      } else if (secret[0] % 2 == 0) {
        scratch[0] = 1;
      }
    });
  }
};

void add_leaky(Registry& registry, const char* method, Leak leak) {
  registry.add(hw::backend, "ml-kem-512", "decaps", {.method = method}, [leak](const Batch& batch) {
    std::vector<Stage> stages =
        find_entry(hw::backend, "ml-kem-512", "decaps", "butterfly").planner(batch);
    stages.push_back(hw::launch_by_warp<LeakSecret>(
        "leak", {batch.count, leak, batch[field::ss], batch.scratch(256)}));
    return stages;
  });
}

const KernelRegistration registration([](Registry& registry) {
  add_leaky(registry, "leaks-by-branch", Leak::branch);
  add_leaky(registry, "leaks-by-address", Leak::address);
  add_leaky(registry, "leaks-by-declassification", Leak::declassification);
  add_leaky(registry, "leaks-by-decision", Leak::decision);
});

}  // namespace
}  // namespace pqbench::PQ_TARGET
