#include "schemes/common/reference/symmetric.hpp"

#include <openssl/evp.h>

#include <array>
#include <memory>

#include "base/errors.hpp"

namespace pqbench {
namespace {

void require(bool succeeded) {
  if (!succeeded) {
    throw DeviceError("OpenSSL's libcrypto refused SHA-2, SHA-3 or AES: check its providers");
  }
}

/// Fetching takes a lock and a search, so each caller keeps its algorithm for good.
const EVP_MD* fetch(const char* name) {
  const EVP_MD* algorithm = EVP_MD_fetch(nullptr, name, nullptr);
  require(algorithm != nullptr);
  return algorithm;
}

Bytes hash(const EVP_MD* algorithm, Parts message, size_t bytes) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                        EVP_MD_CTX_free);
  require(context && EVP_DigestInit_ex(context.get(), algorithm, nullptr) == 1);
  for (const ByteView part : message) {
    require(EVP_DigestUpdate(context.get(), part.data(), part.size()) == 1);
  }
  Bytes digest(bytes);
  const bool is_extendable = (EVP_MD_get_flags(algorithm) & EVP_MD_FLAG_XOF) != 0;
  require((is_extendable ? EVP_DigestFinalXOF(context.get(), digest.data(), bytes)
                         : EVP_DigestFinal_ex(context.get(), digest.data(), nullptr)) == 1);
  return digest;
}

std::array<uint8_t, 8> little_endian(uint64_t value) {
  std::array<uint8_t, 8> bytes{};
  for (uint8_t& byte : bytes) {
    byte = static_cast<uint8_t>(value);
    value >>= 8;
  }
  return bytes;
}

}  // namespace

Bytes sha2_256(Parts message) {
  static const EVP_MD* const algorithm = fetch("SHA2-256");
  return hash(algorithm, message, 32);
}

Bytes sha3_256(Parts message) {
  static const EVP_MD* const algorithm = fetch("SHA3-256");
  return hash(algorithm, message, 32);
}

Bytes sha3_512(Parts message) {
  static const EVP_MD* const algorithm = fetch("SHA3-512");
  return hash(algorithm, message, 64);
}

Bytes shake128(Parts message, size_t bytes) {
  static const EVP_MD* const algorithm = fetch("SHAKE-128");
  return hash(algorithm, message, bytes);
}

Bytes shake256(Parts message, size_t bytes) {
  static const EVP_MD* const algorithm = fetch("SHAKE-256");
  return hash(algorithm, message, bytes);
}

Bytes hash_by_name(const char* name, ByteView message, size_t bytes) {
  const std::unique_ptr<EVP_MD, decltype(&EVP_MD_free)> algorithm(
      EVP_MD_fetch(nullptr, name, nullptr), EVP_MD_free);
  require(algorithm != nullptr);
  return hash(algorithm.get(), {message}, bytes);
}

Bytes aes_ecb(ByteView key, ByteView blocks) {
  const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> context(
      EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  static const EVP_CIPHER* const aes128 = EVP_CIPHER_fetch(nullptr, "AES-128-ECB", nullptr);
  static const EVP_CIPHER* const aes256 = EVP_CIPHER_fetch(nullptr, "AES-256-ECB", nullptr);
  Bytes encrypted(blocks.size());
  int written = 0;
  require(context &&
          EVP_EncryptInit_ex(context.get(), key.size() == 16 ? aes128 : aes256, nullptr, key.data(),
                             nullptr) == 1 &&
          EVP_EncryptUpdate(context.get(), encrypted.data(), &written, blocks.data(),
                            static_cast<int>(blocks.size())) == 1);
  return encrypted;
}

ByteView as_bytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

Bytes seeded_bytes(uint64_t seed, std::string_view purpose, uint64_t index, size_t bytes) {
  return shake256({little_endian(seed), little_endian(index), as_bytes(purpose)}, bytes);
}

void flip_seeded_bit(ByteSpan bytes, uint64_t seed, uint64_t index) {
  const Bytes random = seeded_bytes(seed, "flipped bit", index, 3);
  bytes[(random[0] + 256 * random[1]) % bytes.size()] ^= 1U << random[2] % 8;
}

}  // namespace pqbench
