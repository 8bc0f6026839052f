// Running pqbench under Nsight Compute.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace pqbench {

/// Where ncu will write, given the name asked for. Throws UsageError if that cannot be written, or
/// is there and may not be overwritten.
std::filesystem::path claim_ncu_report(std::filesystem::path name, bool overwrite);

/// Runs this executable with these arguments under ncu, and waits for its report. Throws
/// DeviceError if there is no ncu, or it fails.
void run_under_ncu(const std::filesystem::path& report, const std::vector<std::string>& ncu_options,
                   const std::vector<std::string>& arguments);

/// The report's raw page, as CSV in base units. Throws DeviceError as `run_under_ncu` does.
std::string read_ncu_report(const std::filesystem::path& report);

}  // namespace pqbench
