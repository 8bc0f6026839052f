// What a file is meant to be, by its content and, where that is spoilt, by its name.
#pragma once

#include "base/text.hpp"

namespace pqbench {

inline constexpr const char* prompt_name = "prompt.json";
inline constexpr const char* results_name = "expectedResults.json";
inline constexpr const char* projection_name = "internalProjection.json";

/// The file's name, without `.gz`.
std::filesystem::path unpacked_name(const std::filesystem::path& path);

bool is_named_as_acvp(const std::filesystem::path& path);
bool is_json(const TextFile& file);

/// Whether it is meant as vectors for a scheme here, so that a failure to read it is damage.
bool is_meant_as_vectors(const TextFile& file);

}  // namespace pqbench
