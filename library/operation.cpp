#include "library/operation.hpp"

#include <sys/random.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/errors.hpp"
#include "base/sizes.hpp"
#include "schemes/signature_fields.hpp"

namespace pqbench::library {
namespace {

using Kind = Parameter::Kind;

static_assert(ExtentsArgs::refused_bytes > most_message_bytes);
static_assert(PQBENCH_WORKSPACE_ALIGNMENT == Plan::workspace_alignment);

/// The library keeps no generator, so a fork has no state to repeat.
void draw_seed(Seed& seed) {
  ssize_t drawn = 0;
  do {
    drawn = getrandom(seed.data(), sizeof seed, 0);
  } while (drawn < 0 && errno == EINTR);
  if (drawn != sizeof seed) {
    throw DeviceError("the operating system gives no random bytes: " +
                      std::generic_category().message(errno));
  }
}

}  // namespace

Operation::Operation(const Wanted& wanted, Device& device)
    : device_(device),
      choice_(choose(wanted, device)),
      parameters_(parameters_of(wanted.spec)),
      layout_(choice_.plan, parameters_),
      coins_(prepare(device.adapters().coins)),
      extents_(prepare(device.adapters().extents)),
      ok_(prepare(device.adapters().ok)) {}

/// Examining a kernel also loads it, which its first launch would otherwise do.
Operation::Adapter Operation::prepare(const Kernel& kernel) const {
  const unsigned block = kernel.traits.default_block;
  const size_t resident = device_.executor().examine(kernel, block).resident_blocks;
  return {kernel, {static_cast<unsigned>(std::min(divide_up(batch(), block), resident)), block}};
}

bool Operation::draws_coins(const Arguments& arguments) const {
  const auto coins = std::ranges::find(parameters_, Kind::coins, &Parameter::kind);
  return coins != parameters_.end() && !arguments[coins - parameters_.begin()];
}

void Operation::enqueue(std::span<const pqbench_argument> given, void* workspace, size_t bytes,
                        Stream stream) {
  const Arguments arguments = match_arguments(parameters_, batch(), given);
  if (batch() == 0) {
    return;
  }
  const Span memory = require_bytes("the workspace", workspace, bytes, workspace_bytes());
  const bool is_capturing = device_.is_capturing(stream);
  if (is_capturing && draws_coins(arguments)) {
    throw UsageError(
        "the stream is being captured, and every replay of the graph would repeat the same "
        "randomness: give coins, and fill them afresh before each replay");
  }
  check_place("the workspace", memory, Plan::workspace_alignment, is_capturing);
  for (size_t i = 0; i < parameters_.size(); ++i) {
    const Buffer& buffer = parameters_[i].buffer;
    const Span argument = arguments[i].value_or(Span());
    check_place(buffer.name, argument, buffer.alignment, is_capturing);
    if (overlap(argument, memory)) {
      throw UsageError(buffer.name + " overlaps the workspace");
    }
  }
  queue(arguments, nullptr, memory.data(), stream);
}

void Operation::check_place(std::string_view name, Span memory, size_t alignment,
                            bool is_capturing) const {
  if (memory.empty()) {
    return;
  }
  if (reinterpret_cast<uintptr_t>(memory.data()) % alignment != 0) {
    throw UsageError(std::string(name) + " is not aligned to " + std::to_string(alignment) +
                     " bytes");
  }
  // Memory that a graph allocates is not there until the graph runs.
  if (!is_capturing && !device_.reaches(memory.data())) {
    throw UsageError(std::string(name) + " is not in the memory of the plan's GPU");
  }
}

void Operation::queue(const Arguments& on_device, const Arguments* on_host, std::byte* workspace,
                      Stream stream) {
  const Call call{on_device, on_host, workspace, stream};
  const auto work = [&] {
    std::array<Binding, most_parameters> bindings;
    const size_t count = choice_.plan.spec().buffer_count();
    for (size_t i = 0; i < count; ++i) {
      bindings[i] = bind(call, i);
    }
    device_.executor().enqueue(choice_.plan, choice_.schedule, {bindings.data(), count}, workspace,
                               stream);
    for (size_t i = 0; i < parameters_.size(); ++i) {
      if (parameters_[i].kind == Kind::ok) {
        write_ok(call, i);
      }
    }
  };
  erasing_after(device_, stream, work, [&] { erase_secrets(call); });
}

/// Queues the making of the buffer, unless the plan can take the caller's.
Binding Operation::bind(const Call& call, size_t parameter) {
  const Kind kind = parameters_[parameter].kind;
  const Span given = call.on_device[parameter].value_or(Span());
  if (!given.empty() && kind != Kind::extents && kind != Kind::ok) {
    return {given.data(), call.on_host != nullptr ? (*call.on_host)[parameter]->data() : nullptr,
            given.size()};
  }
  const Span made = layout_.piece(call.workspace, parameter);
  if (kind == Kind::coins) {
    draw_coins(made, parameters_[parameter].buffer.bytes, call.stream);
  } else if (kind == Kind::form) {
    device_.fill(made, static_cast<uint8_t>(MessageForm::pure), call.stream);
  } else if (kind == Kind::extents) {
    check_extents(call, parameter);
  }
  // The executor copies nothing to where it is already.
  return {made.data(), call.on_host != nullptr ? made.data() : nullptr};
}

void Operation::draw_coins(Span coins, size_t item_bytes, Stream stream) {
  struct Erased {
    CoinsArgs arguments;
    ~Erased() { explicit_bzero(&arguments.seed, sizeof arguments.seed); }
  } held{{batch(), {}, {coins.data(), item_bytes}}};
  draw_seed(held.arguments.seed);
  device_.launch(coins_.kernel, coins_.shape, &held.arguments, coins, stream);
}

void Operation::check_extents(const Call& call, size_t parameter) {
  const Span given = call.on_device[parameter].value_or(Span());
  if (call.on_host != nullptr && !given.empty()) {
    device_.copy({given.data(), (*call.on_host)[parameter]->data(), given.size()}, call.stream);
  }
  const size_t bytes = call.on_device[parameter - 1].value_or(Span()).size();
  const bool is_shared = parameters_[parameter - 1].is_context();
  const Span checked = layout_.piece(call.workspace, parameter);
  ExtentsArgs arguments{.count = batch(),
                        .given = reinterpret_cast<const Extent*>(given.data()),
                        .stride = is_shared ? 0 : bytes / batch(),
                        .item_bytes = is_shared ? bytes : bytes / batch(),
                        .buffer_bytes = bytes,
                        .checked = reinterpret_cast<Extent*>(checked.data())};
  device_.launch(extents_.kernel, extents_.shape, &arguments, checked, call.stream);
}

void Operation::write_ok(const Call& call, size_t parameter) {
  const Span ok = *call.on_device[parameter];
  if (parameter < choice_.plan.spec().buffer_count()) {
    OkArgs arguments{
        batch(), reinterpret_cast<const uint8_t*>(layout_.piece(call.workspace, parameter).data()),
        reinterpret_cast<uint8_t*>(ok.data())};
    device_.launch(ok_.kernel, ok_.shape, &arguments, ok, call.stream);
  } else {
    device_.fill(ok, 1, call.stream);
  }
  if (call.on_host != nullptr) {
    device_.copy({(*call.on_host)[parameter]->data(), ok.data(), ok.size()}, call.stream);
  }
}

void Operation::erase_secrets(const Call& call) {
  for (const auto [offset, bytes] : layout_.secrets(draws_coins(call.on_device))) {
    device_.fill({call.workspace + offset, bytes}, 0, call.stream);
  }
}

}  // namespace pqbench::library
