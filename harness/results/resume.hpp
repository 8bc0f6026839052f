// Going on with a sweep that was cut short.
#pragma once

#include "harness/results/document.hpp"

namespace pqbench {

/// Throws UsageError unless `earlier` is of the sweep that `document` starts, in all but its rows.
void check_resumable(const std::string& name, const Json& earlier, const Json& document);

/// For a sweep with no `-o`: the newest pqbench-*.json of the current folder that has its selection
/// and is unfinished. Throws UsageError if there is none.
std::filesystem::path find_unfinished_result(const Json& document);

/// Those that have no row yet. A row of any status counts.
std::vector<Configuration> without_rows(std::vector<Configuration> configurations,
                                        const Json& rows);

/// Puts the rows in the order of their configurations.
void sort_rows(Json& rows, const std::vector<Configuration>& configurations);

}  // namespace pqbench
