// What `verify` says of vector files, to people and to scripts.
#pragma once

#include "harness/check/file_check.hpp"
#include "kat/vector_files.hpp"

namespace pqbench::cli {

/// A table, a line for each remark, and a summary. `backends` is as in "the cuda back end".
std::string format_file_verdict(const FileReport& report, const VectorFiles& files,
                                std::string_view backends);

Json file_verdict_as_json(const FileReport& report, const VectorFiles& files);

/// The one notice that names the ignored fields of all the files, if they have any.
std::optional<std::string> describe_annotations(const std::vector<Suite>& suites);

}  // namespace pqbench::cli
