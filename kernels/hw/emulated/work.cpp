#include "kernels/hw/work.hpp"

#include <vector>

#include "kernels/hw/emulated/block.hpp"

namespace pqbench {
namespace {

/// Each thread is told that every lane brought what it did.
class LoneThreads final : public emulator::RunningBlock {
 public:
  const emulator::WarpRegisters& exchange(const emulator::Registers& mine) override {
    lanes_.fill(mine);
    return lanes_;
  }

  void sync() override {}

 private:
  emulator::WarpRegisters lanes_{};
};

}  // namespace

void count_work(const Launch& launch, WorkCounts& counts) {
  std::vector<std::byte> shared(launch.kernel.traits.shared_bytes(launch.shape.block));
  LoneThreads block;
  block.shape = launch.shape;
  block.shared = shared.data();
  block.counts = counts;
  emulator::running = &block;
  for (block.index = 0; block.index < block.shape.grid; ++block.index) {
    for (block.thread = 0; block.thread < block.shape.block; ++block.thread) {
      launch.kernel.host_entry(launch.arguments.data());
    }
  }
  emulator::running = nullptr;
  counts = block.counts;
}

}  // namespace pqbench
