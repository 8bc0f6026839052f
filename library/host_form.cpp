#include "library/host_form.hpp"

#include <algorithm>
#include <new>

#include "base/errors.hpp"
#include "base/sizes.hpp"

namespace pqbench::library {

Arguments HostForm::lay_out(Arena& arena, size_t reserved, const Arguments& wanted) {
  constexpr size_t most_bytes = size_t{1} << 56;  // More than any memory, and no sum wraps.
  std::array<size_t, most_parameters> offsets{};
  size_t end = reserved;
  for (size_t i = 0; i < wanted.size(); ++i) {
    offsets[i] = round_up(end, Plan::workspace_alignment);
    end = offsets[i] + wanted[i].value_or(Span()).size();
    if (end > most_bytes) {
      throw std::bad_alloc();
    }
  }
  if (end > arena.bytes) {
    arena = {arena.place};
    arena = {arena.place, device_.allocate(end, arena.place), end};
  }
  Arguments places;
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i]) {
      places[i] = Span(arena.memory.get() + offsets[i], wanted[i]->size());
    }
  }
  return places;
}

void HostForm::run(std::span<const pqbench_argument> given) {
  const std::span<const Parameter> parameters = operation_.parameters();
  const Arguments callers = match_arguments(parameters, operation_.batch(), given);
  if (operation_.batch() == 0) {
    return;
  }
  Arguments pageable;
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (callers[i] && !callers[i]->empty() && !device_.is_pinned(*callers[i])) {
      if (!device_.host_reaches(callers[i]->data())) {
        throw UsageError(parameters[i].buffer.name + " is in a GPU's memory, and not the host's");
      }
      pageable[i] = callers[i];
    }
  }
  const Arguments on_device = lay_out(on_device_, operation_.workspace_bytes(), callers);
  const Arguments staged = lay_out(staging_, 0, pageable);
  Arguments on_host;
  std::ranges::transform(staged, callers, on_host.begin(),
                         [](const auto& copy, const auto& own) { return copy ? copy : own; });

  const auto for_each_secret = [&](const Arguments& copies, auto erase) {
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (copies[i] && parameters[i].buffer.is_secret) {
        erase(*copies[i]);
      }
    }
  };
  Stream stream = device_.own_stream();
  const auto on_the_device = [&] {
    erasing_after(
        device_, stream,
        [&] { operation_.queue(on_device, &on_host, on_device_.memory.get(), stream); },
        [&] {
          for_each_secret(on_device, [&](Span secret) { device_.fill(secret, 0, stream); });
          device_.wait(stream);
        });
  };
  const auto stage = [&](bool outputs) {
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (staged[i] && parameters[i].is_output == outputs) {
        std::ranges::copy(outputs ? *staged[i] : *callers[i],
                          (outputs ? callers[i] : staged[i])->begin());
      }
    }
  };
  const auto erase_staging = [&] {
    for_each_secret(staged, [](Span secret) { explicit_bzero(secret.data(), secret.size()); });
  };
  try {
    stage(/*outputs=*/false);
    on_the_device();
    stage(/*outputs=*/true);
  } catch (...) {
    erase_staging();
    throw;
  }
  erase_staging();
}

}  // namespace pqbench::library
