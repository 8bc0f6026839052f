// Inputs that an implementation has never seen, and that differ from item to item. The reference
// could not keep up with a whole batch of those, so they are mixed from the pool's on the device,
// and the outputs of a few are checked.
#pragma once

#include <random>

#include "harness/check/dataset.hpp"
#include "harness/check/device.hpp"
#include "harness/check/wrong_bytes.hpp"
#include "runtime/job.hpp"

namespace pqbench {

class FreshInputs {
 public:
  /// The pool needs `Mixture::donor_count` items. Drawing all from one `random` keeps the inputs of
  /// one configuration from those of the next.
  FreshInputs(Device& device, const Dataset& pool, const Job& job, std::mt19937_64& random);

  /// Overwrites the job's inputs with new ones. A shared key stays as it is, and so do the
  /// messages' lengths and forms.
  void write();

  /// After a run on those: what is wrong with the last item, or with some picked at random.
  [[nodiscard]] std::optional<std::string> find_fault(Dump& dump) const;

 private:
  /// The items that an input's new ones are cut from.
  struct Donors {
    Memory memory;
    size_t item_bytes = 0;  ///< 0 if the input stays as it is.
  };

  void read_bytes(size_t buffer, size_t offset, std::span<std::byte> to) const;
  [[nodiscard]] Record read(size_t first_buffer, size_t count, size_t item) const;

  Device& device_;
  const Workload& workload_;
  const Job& job_;
  std::mt19937_64& random_;
  std::vector<Donors> donors_;  ///< For each input.
  std::vector<WrongItem> picked_;
};

}  // namespace pqbench
