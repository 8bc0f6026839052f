// NIST's ACVP vector sets for ML-KEM.
#pragma once

#include "base/json_file.hpp"
#include "kat/vector_file.hpp"

namespace pqbench {

/// What a JSON file is to ACVP.
enum class AcvpPart : uint8_t { projection, prompt, results, other };
AcvpPart acvp_part(const JsonFile& file);

/// `answers` is the expectedResults.json of a prompt, and is not needed for an internal projection.
std::vector<Suite> parse_acvp(const JsonFile& questions, const JsonFile* answers);

}  // namespace pqbench
