// An operation's buffers as a caller names them, which follow from its spec, and the checks on what
// a caller gives for them.
#pragma once

#include <optional>
#include <string_view>

#include "base/spec.hpp"
#include "include/pqbench/batch.h"
#include "library/device.hpp"

namespace pqbench::library {

struct Parameter {
  enum class Kind : uint8_t {
    plain,     ///< The plan takes it as it is.
    coins,     ///< If it is left out, the library draws them.
    form,      ///< If it is left out, every message is pure.
    variable,  ///< Its items differ in length. The next parameter has their extents.
    extents,   ///< The plan takes a checked copy.
    ok,        ///< It is made from the plan's status, or is all ones if there is none.
  };

  Buffer buffer;
  Kind kind = Kind::plain;
  bool is_output = false;
  bool is_optional = false;

  /// A context is for the whole batch unless it has extents. Messages then have equal lengths.
  [[nodiscard]] bool is_context() const;
};

/// Parameter i is the spec's buffer i. An `ok` with no status behind it comes after them all.
std::vector<Parameter> parameters_of(const Spec& spec);

inline constexpr size_t most_parameters = 12;

/// By parameter: just the bytes that the batch takes, or nothing for what was left out.
using Arguments = std::array<std::optional<Span>, most_parameters>;

/// Throws UsageError for an argument that is unknown, repeated, missing or too small, or that
/// overlaps an output. It allocates only to throw.
Arguments match_arguments(std::span<const Parameter> parameters, size_t batch,
                          std::span<const pqbench_argument> given);

/// Throws UsageError unless `data` has the bytes, and gives those.
Span require_bytes(std::string_view name, void* data, size_t bytes, size_t needed);

bool overlap(Span a, Span b);

}  // namespace pqbench::library
