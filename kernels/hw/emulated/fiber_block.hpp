// One run of one block, with a fiber for each thread. For emulator.cpp.
#pragma once

#include <memory>
#include <vector>

#include "kernels/hw/emulated/emulator.hpp"
#include "kernels/hw/emulated/fiber.hpp"

namespace pqbench::emulator {

/// For each warp, what its lanes brought to each of its first exchanges.
using Transcript = std::vector<std::vector<WarpRegisters>>;

class FiberBlock final : public RunningBlock {
 public:
  FiberBlock(const Launch& launch, unsigned block_index, Order order);

  /// Each throws DeviceError if threads that must meet do not, or write past their shared memory.
  void run();
  [[nodiscard]] Transcript record();

  /// No lane waits at an exchange: it takes the others' values from the transcript, and runs on to
  /// the next barrier. Stops, and gives the place, if a lane brings another value than it did.
  [[nodiscard]] std::optional<Meeting> replay(const Transcript& transcript);

  /// The first range assertion that failed.
  std::optional<std::string> out_of_range;

 private:
  /// Releases its waiters by starting a new generation.
  struct Barrier {
    unsigned waiting = 0;
    uint64_t generation = 0;
    unsigned first_thread = 0;  ///< To arrive in this generation, and where it did.
    Meeting first_meeting{};
  };

  struct Warp {
    Barrier barrier;
    /// Two sets: a lane that runs ahead fills one while the others still read the other.
    std::array<WarpRegisters, 2> registers{};
  };

  struct Thread {
    Fiber fiber;
    const Barrier* barrier = nullptr;
    uint64_t generation = 0;
    size_t replayed = 0;

    [[nodiscard]] bool can_run() const {
      return !fiber.is_done() && (barrier == nullptr || barrier->generation != generation);
    }
  };

  struct FreeShared {
    void operator()(std::byte* memory) const;
  };

  const WarpRegisters& exchange(const Registers& mine, Meeting meeting) override;
  void sync_warp(Site site) override;
  void sync_block(Site site) override;
  void check_range(int64_t value, int64_t least, int64_t most, const char* what) override;

  bool step(unsigned warp);
  void wait(Barrier& barrier, unsigned parties, Meeting meeting);
  void describe_if_outside(int64_t value, int64_t least, int64_t most, const char* what);
  void describe_range(int64_t value, int64_t least, int64_t most, const char* what);
  void describe_parting(const Barrier& barrier, Meeting meeting);
  [[nodiscard]] unsigned ordered(unsigned place, size_t count) const;
  [[nodiscard]] std::string stage() const;

  const Launch& launch_;
  Order order_;
  size_t shared_bytes_;
  std::unique_ptr<std::byte, FreeShared> shared_;
  Transcript* recording_ = nullptr;
  const Transcript* replaying_ = nullptr;
  /// Either stops the run.
  std::optional<std::string> parting_;
  std::optional<Meeting> departure_;
  Barrier barrier_;
  std::vector<Warp> warps_;
  std::vector<Thread> threads_;
};

/// "a shuffle (sort.hpp:84)".
std::string describe(Meeting meeting);

}  // namespace pqbench::emulator
