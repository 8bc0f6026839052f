// One operation at one batch size: its plan, with the adapters before and after it.
#pragma once

#include "library/choice.hpp"
#include "library/workspace.hpp"

namespace pqbench::library {

/// For one thread at a time.
class Operation {
 public:
  /// Does all that allocates or waits. The device must outlast it.
  Operation(const Wanted& wanted, Device& device);

  [[nodiscard]] const Choice& choice() const { return choice_; }
  [[nodiscard]] size_t batch() const { return choice_.plan.batch(); }
  [[nodiscard]] std::span<const Parameter> parameters() const { return parameters_; }
  [[nodiscard]] size_t workspace_bytes() const { return layout_.bytes(); }

  /// pqbench_enqueue. Throws UsageError before it queues anything.
  void enqueue(std::span<const pqbench_argument> given, void* workspace, size_t bytes,
               Stream stream);

  /// The same, unchecked. With `on_host`, each slice is copied from and to the pinned memory there.
  /// The workspace's secrets are erased even if it throws.
  void queue(const Arguments& on_device, const Arguments* on_host, std::byte* workspace,
             Stream stream);

 private:
  struct Call {
    const Arguments& on_device;
    const Arguments* on_host;
    std::byte* workspace;
    Stream stream;
  };

  /// A kernel, with the shape in which it covers the batch.
  struct Adapter {
    Kernel kernel;
    Shape shape;
  };

  [[nodiscard]] Adapter prepare(const Kernel& kernel) const;
  [[nodiscard]] bool draws_coins(const Arguments& arguments) const;
  void check_place(std::string_view name, Span memory, size_t alignment, bool is_capturing) const;

  Binding bind(const Call& call, size_t parameter);
  void draw_coins(Span coins, size_t item_bytes, Stream stream);
  void check_extents(const Call& call, size_t parameter);
  void write_ok(const Call& call, size_t parameter);
  void erase_secrets(const Call& call);

  Device& device_;
  Choice choice_;
  std::vector<Parameter> parameters_;
  Workspace layout_;
  Adapter coins_;
  Adapter extents_;
  Adapter ok_;
};

/// Runs `work`, and then `erase`. After a failure, work may still run in streams that were never
/// joined, and the first error is the one to report.
template <class Work, class Erase>
void erasing_after(Device& device, Stream stream, Work work, Erase erase) {
  try {
    work();
  } catch (...) {
    try {
      if (!device.is_capturing(stream)) {
        device.wait_for_all_streams();
      }
      erase();
    } catch (...) {  // NOLINT(bugprone-empty-catch)
    }
    throw;
  }
  erase();
}

}  // namespace pqbench::library
