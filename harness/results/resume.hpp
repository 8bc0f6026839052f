// Going on with a sweep that was cut short.
#pragma once

#include "harness/results/document.hpp"

namespace pqbench {

/// Throws UsageError unless `earlier` is of the sweep that `document` starts, in all but its rows.
void check_resumable(const std::string& name, const Json& earlier, const Json& document);

/// The same for a sweep that may yet run on another machine, so for all but the device.
void check_resumable_elsewhere(const std::string& name, const Json& earlier,
                               const Settings& settings,
                               const std::vector<Configuration>& configurations,
                               const std::optional<Shard>& shard);

/// What a sweep that names no back end takes on the machine that wrote this document.
Backend default_backend_of(const Json& document);

/// For a sweep with no `-o`: the newest unfinished pqbench-*.json of the current folder that it can
/// resume, or else that has its selection. Throws UsageError if there is none.
std::filesystem::path find_unfinished_result(const Json& document);

/// Those that have no row yet. A row of any status counts.
std::vector<Configuration> without_rows(std::vector<Configuration> configurations,
                                        const Json& rows);

/// Puts the rows in the order of their configurations.
void sort_rows(Json& rows, const std::vector<Configuration>& configurations);

}  // namespace pqbench
