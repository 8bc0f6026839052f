// What the names and sizes in a vector file say of its scheme.
#pragma once

#include <array>

#include "kat/suite.hpp"

namespace pqbench {

/// The fields whose sizes tell schemes apart.
inline constexpr std::array telling_fields{field::pk, field::sk, field::ct, field::signature};

/// Botan's files give a KEM's as so many bytes of their SHAKE256.
inline constexpr size_t digest_bytes = 16;

struct SchemeSizes {
  std::string scheme;
  Family family;
  std::array<const char*, 3> ops;
  std::map<std::string, size_t> bytes{};  ///< Of each buffer of those.
  bool checks_keys = false;

  [[nodiscard]] size_t of(const char* field) const { return bytes.at(field); }
};

const std::vector<SchemeSizes>& all_sizes(Family family);
const SchemeSizes& sizes_of(std::string_view scheme);

/// The scheme that "ML-KEM-768" or "Kyber-512-r3" names, or null.
const SchemeSizes* scheme_named(std::string_view name);
const SchemeSizes* scheme_named(std::string_view name, Family family);

/// The first scheme that takes every telling field of the case. Null if it has no such field.
const SchemeSizes* scheme_sized(const Case& entry, Family family);

/// A field whose length the scheme does not take, which is the standard's length check.
struct WrongLength {
  std::string field;
  std::string message;
};
std::vector<WrongLength> find_wrong_lengths(const SchemeSizes& sizes, const Case& entry,
                                            bool allows_digests);

}  // namespace pqbench
