// The one reader of text records, in any layout that the vocabulary describes.
#pragma once

#include "base/text.hpp"
#include "kat/suite.hpp"

namespace pqbench {

/// A suite for each parameter set in the file. Throws UsageError, with the line and the cause.
std::vector<Suite> parse_records(const TextFile& file);

}  // namespace pqbench
