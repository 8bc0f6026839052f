// A function that runs on a stack of its own, and can pause. For emulator.cpp.
#pragma once

#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>
#include <utility>

#ifdef PQ_SANITIZE
#include <sanitizer/asan_interface.h>
#endif

namespace pqbench::emulator {

class Fiber {
 public:
  Fiber() = default;
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  /// Boost would unwind a paused fiber by itself, but with no word to AddressSanitizer.
  ~Fiber() {
    is_abandoned_ = true;
    if (!is_done()) {
      resume();
    }
  }

  /// The first `resume` calls `body`.
  template <class Body>
  void start(Body body) {
    thread_local boost::context::pooled_fixedsize_stack stacks(stack_bytes);
    const boost::context::stack_context stack = stacks.allocate();
    own_ = {static_cast<const std::byte*>(stack.sp) - stack.size, stack.size};
#ifdef PQ_SANITIZE
    // Its last user's first frame never returned.
    __asan_unpoison_memory_region(own_.bottom, own_.bytes);
#endif
    context_ = {std::allocator_arg, boost::context::preallocated(stack.sp, stack.size, stack),
                stacks, [this, body](Context&& resumer) {
                  resumer_ = std::move(resumer);
                  try {
                    wake();
                    body();
                  } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): it has unwound.
                  }
                  leave_for(resumers_);
                  return std::move(resumer_);
                }};
  }

  [[nodiscard]] bool is_done() const { return !context_; }

  /// Returns when the body does, or pauses.
  void resume() {
    leave_for(own_);
    context_ = std::move(context_).resume();
    arrive_from(own_);
  }

  /// For the body to call.
  void pause() {
    leave_for(resumers_);
    resumer_ = std::move(resumer_).resume();
    wake();
  }

 private:
  using Context = boost::context::fiber;

  struct Abandoned {};

  struct Stack {
    const void* bottom = nullptr;
    size_t bytes = 0;
  };

  /// With a power of two, the tops of all the stacks would compete for the same few cache sets.
  static constexpr size_t stagger_bytes = 768;

#ifdef PQ_SANITIZE
  /// Every local has a slot of its own, with guards.
  static constexpr size_t stack_bytes = size_t{256} * 1024 + stagger_bytes;

  // The build turns off the sanitizer's own stacks for locals, so there are none to save.
  static void leave_for(const Stack& next) {
    __sanitizer_start_switch_fiber(nullptr, next.bottom, next.bytes);
  }
  static void arrive_from(Stack& last) {
    __sanitizer_finish_switch_fiber(nullptr, &last.bottom, &last.bytes);
  }
#else
  static constexpr size_t stack_bytes = size_t{64} * 1024 + stagger_bytes;

  static void leave_for(const Stack& /*next*/) {}
  static void arrive_from(Stack& /*last*/) {}
#endif

  void wake() {
    arrive_from(resumers_);
    if (is_abandoned_) {
      throw Abandoned{};
    }
  }

  Context context_;
  Context resumer_;
  Stack own_;
  Stack resumers_;
  bool is_abandoned_ = false;
};

}  // namespace pqbench::emulator
