#include "kat/sizes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "kat/drbg.hpp"
#include "schemes/common/reference/workloads.hpp"
#include "schemes/kem.hpp"
#include "schemes/signature.hpp"

namespace pqbench {
namespace {

/// A secret key may be given as the coins that make it, unless it is the key that is checked.
bool is_key_as_seed(const SchemeSizes& sizes, const Case& entry, const std::string& name) {
  return name == field::sk && entry.fields.at(name).size() == sizes.of(field::keygen_coins) &&
         !entry.is_key_check();
}

/// Whether it is a key or a ciphertext that the case's own coins give.
bool is_output(const Case& entry, const std::string& name) {
  const bool has_coins =
      entry.has_key_seed() || (name == field::ct && entry.has(field::encaps_coins));
  return has_coins && !entry.expects_refusal() && std::ranges::count(telling_fields, name) > 0;
}

std::string letters_and_digits(std::string_view name) {
  std::string kept;
  for (const unsigned char c : name) {
    if (std::isalnum(c) != 0) {
      kept += static_cast<char>(std::tolower(c));
    }
  }
  return kept;
}

/// A message and a context may have any length here: whether it is too long is up to the kernels.
std::set<size_t> lengths_of_signature_field(const SchemeSizes& sizes, const Case& entry,
                                            const std::string& name) {
  const size_t own = entry.fields.at(name).size();
  if (name == file_field::seed) {
    return {Drbg::seed_bytes, sizes.of(field::keygen_coins)};
  }
  if (name == file_field::signed_message) {
    const size_t signature = sizes.of(field::signature);
    return {entry.has(field::message) ? signature + entry.fields.at(field::message).size()
                                      : std::max(signature, own)};
  }
  if (name == file_field::mu) {
    return {fixed_message_bytes(MessageForm::mu)};
  }
  return {name == field::message || name == field::context ? own : sizes.bytes.at(name)};
}

std::set<size_t> lengths_taken(const SchemeSizes& sizes, const Case& entry,
                               const std::string& name) {
  if (sizes.family == Family::signature) {
    return lengths_of_signature_field(sizes, entry, name);
  }
  const size_t keygen = sizes.of(field::keygen_coins);
  const size_t encaps = sizes.of(field::encaps_coins);
  if (name == file_field::seed) {
    // A seed that is to be refused is a key, and may be cut to any length.
    return entry.expects_refusal() ? std::set{keygen}
                                   : std::set{Drbg::seed_bytes, keygen, keygen + encaps};
  }
  if (name == file_field::coins) {
    return {encaps, keygen, keygen + encaps};
  }
  if (name == file_field::d || name == file_field::z) {
    return {keygen / 2};
  }
  return {sizes.bytes.at(name)};
}

std::vector<SchemeSizes> measure(Family family, const std::vector<std::string>& schemes,
                                 const std::array<const char*, 3>& ops) {
  std::vector<SchemeSizes> found;
  for (const std::string& scheme : schemes) {
    SchemeSizes sizes{.scheme = scheme, .family = family, .ops = ops};
    for (const char* op : ops) {
      const Spec& spec = find_workload(scheme, op).spec;
      for (size_t i = 0; i < spec.buffer_count(); ++i) {
        sizes.bytes[spec.buffer(i).name] = spec.buffer(i).bytes;
      }
    }
    sizes.checks_keys = sizes.bytes.contains(field::pk_status);
    found.push_back(std::move(sizes));
  }
  return found;
}

}  // namespace

const std::vector<SchemeSizes>& all_sizes(Family family) {
  static const auto kems = measure(Family::kem, kem_schemes(), kem_ops);
  static const auto signatures = measure(Family::signature, signature_schemes(), signature_ops);
  return family == Family::kem ? kems : signatures;
}

const SchemeSizes& sizes_of(std::string_view scheme) { return *scheme_named(scheme); }

const SchemeSizes* scheme_named(std::string_view name) {
  static const auto index = [] {
    std::map<std::string, const SchemeSizes*> schemes;
    for (const Family family : families) {
      for (const SchemeSizes& sizes : all_sizes(family)) {
        const std::string plain = letters_and_digits(sizes.scheme);
        schemes[plain] = schemes[plain + "r3"] = &sizes;
      }
    }
    return schemes;
  }();
  const auto found = index.find(letters_and_digits(name));
  return found == index.end() ? nullptr : found->second;
}

const SchemeSizes* scheme_named(std::string_view name, Family family) {
  const SchemeSizes* sizes = scheme_named(name);
  return sizes != nullptr && sizes->family == family ? sizes : nullptr;
}

const SchemeSizes* scheme_sized(const Case& entry, Family family) {
  const auto found = std::ranges::find_if(all_sizes(family), [&](const SchemeSizes& sizes) {
    size_t matches = 0;
    for (const char* name : telling_fields) {
      if (entry.has(name) && !is_key_as_seed(sizes, entry, name)) {
        if (entry.fields.at(name).size() != sizes.of(name)) {
          return false;
        }
        ++matches;
      }
    }
    return matches > 0;
  });
  return found == all_sizes(family).end() ? nullptr : &*found;
}

std::vector<WrongLength> find_wrong_lengths(const SchemeSizes& sizes, const Case& entry,
                                            bool allows_digests) {
  std::vector<WrongLength> wrong;
  for (const auto& [name, bytes] : entry.fields) {
    const bool is_digest = allows_digests && sizes.family == Family::kem &&
                           bytes.size() == digest_bytes && is_output(entry, name);
    const std::set<size_t> taken = lengths_taken(sizes, entry, name);
    if (!taken.contains(bytes.size()) && !is_digest && !is_key_as_seed(sizes, entry, name)) {
      wrong.push_back({name, fmt::format("{} has {} bytes, and {} takes {}", name, bytes.size(),
                                         sizes.scheme, fmt::join(taken, " or "))});
    }
  }
  return wrong;
}

}  // namespace pqbench
