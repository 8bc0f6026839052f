#include "schemes/frodo/reference/kem.hpp"

#include <algorithm>

#include "schemes/common/reference/bit_fields.hpp"
#include "schemes/common/reference/symmetric.hpp"

namespace pqbench::frodo::reference {
namespace {

using Square = std::array<uint16_t, size_t{n_bar} * n_bar>;

Bytes shake(const Params& params, Parts message, size_t bytes) {
  return (params.hashes_with_shake128() ? shake128 : shake256)(message, bytes);
}

Matrix row_of_a(const Params& params, ByteView seed, unsigned i) {
  const std::array index{static_cast<uint8_t>(i), static_cast<uint8_t>(i >> 8)};
  Bytes blocks(size_t{2} * params.n);
  if (!params.uses_aes) {
    return read_words(shake128({index, seed}, blocks.size()));
  }
  for (unsigned j = 0; j < params.n; j += 8) {
    write_fields(16, std::array{i, j}, ByteSpan(blocks).subspan(size_t{2} * j));
  }
  return read_words(aes_ecb(seed, blocks));
}

Matrix sample_noise(const Params& params, uint8_t domain, ByteView seed, size_t count) {
  Matrix noise = read_words(shake(params, {std::array{domain}, seed}, 2 * count));
  for (uint16_t& y : noise) {
    const auto size =
        std::ranges::count_if(params.noise_table, [&](uint16_t t) { return t < y / 2; });
    y = y % 2 == 1 ? -size : size;
  }
  return noise;
}

/// Most significant bit first.
void pack(const Params& params, std::span<const uint16_t> entries, ByteSpan bytes) {
  unsigned bits = 0;
  unsigned held = 0;
  size_t next = 0;
  for (const unsigned entry : entries) {
    bits = bits << params.q_bits | entry % (1U << params.q_bits);
    for (held += params.q_bits; held >= 8; held -= 8) {
      bytes[next++] = static_cast<uint8_t>(bits >> (held - 8));
    }
  }
}

Matrix unpack(const Params& params, ByteView bytes) {
  Matrix entries;
  unsigned bits = 0;
  unsigned held = 0;
  for (const uint8_t byte : bytes) {
    bits = bits << 8 | byte;
    held += 8;
    if (held >= params.q_bits) {
      held -= params.q_bits;
      entries.push_back((bits >> held) % (1U << params.q_bits));
    }
  }
  return entries;
}

/// The inner product of a row with row r of a matrix as wide.
uint16_t dot(std::span<const uint16_t> row, std::span<const uint16_t> matrix, size_t r) {
  uint16_t sum = 0;
  for (size_t k = 0; k < row.size(); ++k) {
    sum += unsigned{row[k]} * matrix[r * row.size() + k];
  }
  return sum;
}

/// Writes the ciphertext for mu || salt, and gives the key k that goes with it.
Bytes encrypt(const Params& params, ByteView pk, ByteView pk_hash, ByteView coins, ByteSpan ct) {
  const size_t strip = params.strip();
  const Bytes derived =
      shake(params, {pk_hash, coins}, params.noise_seed_bytes() + params.secret_bytes());
  Matrix noise =
      sample_noise(params, encaps_domain, ByteView(derived).first(params.noise_seed_bytes()),
                   2 * strip + Square().size());
  const std::span s = std::span(noise).first(strip);
  const std::span sums = std::span(noise).subspan(strip);  // E', then E''.

  for (unsigned i = 0; i < params.n; ++i) {
    std::array<uint16_t, n_bar> column{};
    for (unsigned r = 0; r < n_bar; ++r) {
      column[r] = s[r * params.n + i];
    }
    add_product(sums.first(strip), column, row_of_a(params, pk.first(seed_a_bytes), i), 1);
  }
  const std::span c = sums.subspan(strip);
  add_product(c, s, unpack(params, pk.subspan(seed_a_bytes)), params.n);
  const auto message = read_fields<Square>(params.message_bits, coins);
  for (size_t i = 0; i < c.size(); ++i) {
    c[i] += message[i] << (params.q_bits - params.message_bits);
  }
  pack(params, sums, ct);
  std::ranges::copy(coins.subspan(params.secret_bytes()),
                    ct.subspan(params.ct_salt_offset()).begin());
  const ByteView key = ByteView(derived).last(params.secret_bytes());
  return {key.begin(), key.end()};
}

/// mu || salt.
Bytes decrypt(const Params& params, ByteView sk, ByteView ct) {
  const Matrix s = read_words(sk.subspan(params.sk_matrix_offset(), size_t{2} * params.strip()));
  const Matrix received = unpack(params, ct.first(params.ct_salt_offset()));
  const unsigned dropped = params.q_bits - params.message_bits;
  Square message{};
  for (size_t i = 0; i < message.size(); ++i) {
    const uint16_t mask =
        dot(std::span(received).subspan(i / n_bar * params.n, params.n), s, i % n_bar);
    message[i] = (received[params.strip() + i] - mask + (1 << (dropped - 1))) >> dropped;
  }
  Bytes coins(params.encaps_coin_bytes());
  write_fields(params.message_bits, message, coins);
  std::ranges::copy(ct.subspan(params.ct_salt_offset()), coins.data() + params.secret_bytes());
  return coins;
}

}  // namespace

Matrix read_words(ByteView bytes) {
  Matrix words(bytes.size() / 2);
  for (size_t i = 0; i < words.size(); ++i) {
    words[i] = bytes[2 * i] | bytes[2 * i + 1] << 8;
  }
  return words;
}

void add_product(std::span<uint16_t> sum, std::span<const uint16_t> left,
                 std::span<const uint16_t> right, size_t inner) {
  const size_t columns = right.size() / inner;
  for (size_t k = 0; k < inner; ++k) {
    for (size_t r = 0; r < left.size() / inner; ++r) {
      const unsigned factor = left[r * inner + k];
      for (size_t j = 0; j < columns; ++j) {
        sum[r * columns + j] += factor * right[k * columns + j];
      }
    }
  }
}

void keygen(const Params& params, ByteView coins, ByteSpan pk, ByteSpan sk) {
  const size_t secret_bytes = params.secret_bytes();
  const Bytes seed_a = shake(params, {coins.last(seed_a_bytes)}, seed_a_bytes);
  Matrix noise =
      sample_noise(params, keygen_domain, coins.subspan(secret_bytes, params.noise_seed_bytes()),
                   size_t{2} * params.strip());
  const std::span s = std::span(noise).first(params.strip());
  const std::span b = std::span(noise).last(params.strip());  // E, to start with.
  for (unsigned i = 0; i < params.n; ++i) {
    const Matrix row = row_of_a(params, seed_a, i);
    for (unsigned r = 0; r < n_bar; ++r) {
      b[i * n_bar + r] += dot(row, s, r);
    }
  }
  std::ranges::copy(seed_a, pk.begin());
  pack(params, b, pk.subspan(seed_a_bytes));

  std::ranges::copy(coins.first(secret_bytes), sk.begin());
  std::ranges::copy(pk, sk.subspan(secret_bytes).begin());
  write_fields(16, s, sk.subspan(params.sk_matrix_offset()));
  std::ranges::copy(shake(params, {pk}, secret_bytes), sk.last(secret_bytes).begin());
}

void encaps(const Params& params, ByteView pk, ByteView coins, ByteSpan ct, ByteSpan ss) {
  const Bytes key = encrypt(params, pk, shake(params, {pk}, params.secret_bytes()), coins, ct);
  std::ranges::copy(shake(params, {ct, key}, ss.size()), ss.begin());
}

void decaps(const Params& params, ByteView sk, ByteView ct, ByteSpan ss) {
  const size_t secret_bytes = params.secret_bytes();
  Bytes again(ct.size());
  const Bytes key = encrypt(params, sk.subspan(secret_bytes, params.pk_bytes()),
                            sk.last(secret_bytes), decrypt(params, sk, ct), again);
  const ByteView chosen = std::ranges::equal(ct, again) ? ByteView(key) : sk.first(secret_bytes);
  std::ranges::copy(shake(params, {ct, chosen}, ss.size()), ss.begin());
}

}  // namespace pqbench::frodo::reference
