// Which scheme a vector file is for, and what each of its cases can test.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "kat/vector_file.hpp"
#include "schemes/common/reference/workloads.hpp"

namespace pqbench {

/// The case's fields, with the coins and inner values that they give under this scheme.
Record complete_case(const std::string& scheme, const Case& entry);

/// Whether a completed record has the workload's inputs and at least one of its outputs.
bool can_test(const Workload& workload, const Case& entry, const Record& record);

/// The first field whose length the scheme does not take, which is the standard's length check.
struct WrongLength {
  std::string field;
  std::string message;
};
std::optional<WrongLength> find_wrong_length(const std::string& scheme, const Record& record);

/// The scheme among `allowed` with the suite's key size whose reference agrees with it most. Empty
/// if the suite is for other schemes. Throws UsageError if it is for none, or can test nothing.
std::optional<std::string> choose_scheme(const Suite& suite, const std::set<std::string>& allowed);

/// For a suite that failed as `scheme`: the version that it fits instead, if there is one.
std::optional<std::string> explain_misfit(const Suite& suite, const std::string& scheme);

}  // namespace pqbench
