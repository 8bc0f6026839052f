#include "harness/select/request.hpp"

#include "base/errors.hpp"
#include "harness/select/config.hpp"

namespace pqbench {

Request make_request(const std::optional<std::string>& config, const Flags& flags) {
  Request request = config ? read_config(*config) : Request{{}, {Selection{}}};
  Selection flagged;
  for (const auto& [name, value] : flags) {
    if (is_axis(name)) {
      flagged.set(name, value, "--");
    } else {
      request.settings.set(name, value);
    }
  }
  if (request.settings.generation != nullptr && request.settings.backend != Backend::emulator) {
    throw UsageError("--arch is for the emulator: add --backend emulator");
  }
  check_mentions(request.selections.size() * flagged.amount_count());
  for (Selection& selection : request.selections) {
    selection.override_with(flagged);
    selection.on_cpu &= !flags.contains("backend");
  }
  return request;
}

}  // namespace pqbench
