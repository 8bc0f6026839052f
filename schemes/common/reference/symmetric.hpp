// Hashes and AES for the references and the known-answer generator, from OpenSSL.
#pragma once

#include <initializer_list>
#include <string_view>

#include "base/bytes.hpp"

namespace pqbench {

/// The parts of a message, hashed as if joined.
using Parts = std::initializer_list<ByteView>;

Bytes sha2_256(Parts message);
Bytes sha3_256(Parts message);
Bytes sha3_512(Parts message);
Bytes shake128(Parts message, size_t bytes);
Bytes shake256(Parts message, size_t bytes);

/// By any function that OpenSSL knows by this name, and whose output can have this length.
Bytes hash_by_name(const char* name, ByteView message, size_t bytes);

/// Permutations that a sponge takes for an input and an output of these lengths.
constexpr unsigned sponge_permutations(size_t rate, size_t input_bytes, size_t output_bytes = 1) {
  return static_cast<unsigned>(input_bytes / rate + (output_bytes + rate - 1) / rate);
}

/// Encrypts whole 16-byte blocks, each by itself, under a key of 16 or 32 bytes.
Bytes aes_ecb(ByteView key, ByteView blocks);

ByteView as_bytes(std::string_view text);

/// Repeatable bytes for benchmark inputs: a stream for each seed, purpose and item.
Bytes seeded_bytes(uint64_t seed, std::string_view purpose, uint64_t index, size_t bytes);

/// Flips one bit, chosen by the seed and the item.
void flip_seeded_bit(ByteSpan bytes, uint64_t seed, uint64_t index);

}  // namespace pqbench
