#include <vector>

#include "kernels/hw/emulated/emulator.hpp"

namespace pqbench::emulator {
namespace {

/// Each thread is told that every lane brought what it did.
class LoneThreads final : public RunningBlock {
 public:
  const WarpRegisters& exchange(const Registers& mine, Meeting /*meeting*/) override {
    lanes_.fill(mine);
    return lanes_;
  }

  void sync_warp(Site /*site*/) override {}
  void sync_block(Site /*site*/) override {}

  /// The values are junk.
  void check_range(int64_t /*value*/, int64_t /*least*/, int64_t /*most*/,
                   const char* /*what*/) override {}

 private:
  WarpRegisters lanes_{};
};

}  // namespace

void count_work(const Launch& launch, WorkCounts& counts) {
  std::vector<std::byte> shared(launch.kernel.traits.shared_bytes(launch.shape.block));
  LoneThreads block;
  block.shape = launch.shape;
  block.shared = shared.data();
  block.counts = counts;
  running = &block;
  for (block.index = 0; block.index < block.shape.grid; ++block.index) {
    for (block.thread = 0; block.thread < block.shape.block; ++block.thread) {
      launch.kernel.emulated_entry(launch.arguments);
    }
  }
  running = nullptr;
  counts = block.counts;
}

}  // namespace pqbench::emulator
