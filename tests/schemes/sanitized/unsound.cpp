// Kernels that the sanitizers must stop. Each is a method named for its fault.
#include "runtime/catalogue.hpp"
#include "runtime/launch.hpp"

namespace pqbench::PQ_TARGET {
namespace {

enum class Fault : uint8_t {
  overflow,
  misaligned,
  before_input,
  past_scratch,
  past_shared,
  past_member,
  past_local,
  parting,
};

struct Unsound {
  struct Shared {
    std::array<uint32_t, warp_size> first;
    std::array<uint32_t, warp_size> second;
  };
  static constexpr KernelTraits traits{.default_block = 32, .shared_per_warp = sizeof(Shared)};

  struct Args {
    size_t count;
    Fault fault;
    Items input;
    Items scratch;
  };

  /// Only the last lane, or the first, goes wrong.
  static PQ_DEVICE uint32_t value(const Args& args) {
    const unsigned lane = hw::lane();
    const Shared& shared = hw::warp_shared<Shared>();
    switch (args.fault) {
      case Fault::overflow:
        return (INT32_MAX - 30) + static_cast<int32_t>(lane);
      case Fault::misaligned:
        return *hw::item<uint32_t>(args.input.from(lane / 31), 0);
      case Fault::before_input:
        return *(hw::item<uint32_t>(args.input, 0) + lane - 1);
      case Fault::past_scratch:
        return hw::item<uint32_t>(args.scratch, 0)[lane / 31 * warp_size];
      case Fault::past_shared:
        return *(shared.second.data() + lane + 1);
      case Fault::past_member:
        return shared.first[lane + 1];
      case Fault::past_local: {
        const hw::Fragment<4> local{lane, lane, lane, lane};
        hw::sync_warp();  // The stack's guards must outlast a switch of fibers.
        return *(local.data() + lane / 31 * 4);
      }
      default:
        return lane < 31 ? hw::shuffle_xor(lane, 1) : uint32_t{hw::any(true)};
    }
  }

  static PQ_DEVICE void run(const Args& args) {
    hw::item<uint32_t>(args.scratch, 0)[hw::lane()] = value(args);
  }
};

const KernelRegistration registration([](Registry& registry) {
  const auto add = [&](const char* method, Fault fault) {
    registry.add(hw::backend, "kyber-512", "ntt", {.method = method, .precision = "int16"},
                 [fault](const Batch& batch) {
                   return std::vector{hw::launch_by_warp<Unsound>(
                       "unsound", {1, fault, batch["input"], batch.scratch(4 * warp_size)})};
                 });
  };
  add("unsound-overflow", Fault::overflow);
  add("unsound-misaligned", Fault::misaligned);
  add("unsound-before-input", Fault::before_input);
  add("unsound-past-scratch", Fault::past_scratch);
  add("unsound-past-shared", Fault::past_shared);
  add("unsound-past-member", Fault::past_member);
  add("unsound-past-local", Fault::past_local);
  add("unsound-parting", Fault::parting);
});

}  // namespace
}  // namespace pqbench::PQ_TARGET
