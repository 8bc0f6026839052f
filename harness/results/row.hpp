// The rows of a result file. docs/result.schema.json describes each field.
#pragma once

#include <nlohmann/json.hpp>

#include "base/json.hpp"
#include "harness/measure/measurement.hpp"
#include "harness/select/configurations.hpp"

namespace pqbench {

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

const char* status_name(Status status);

/// The name axes, `backend` and `implementation`.
Json implementation_fields(const Implementation& implementation);

/// A row's fields up to `param`, which need no run.
Json configuration_fields(const Configuration& configuration);

/// The names of those fields, and their values as text: "scheme=saber op=encaps ...".
const std::vector<std::string>& identity_fields();
std::string row_identity(const Json& row);

/// Its times are null until Rounds fills them in.
Json make_row(const Configuration& configuration, const Settings& settings,
              const Measurement& measurement);

}  // namespace pqbench
