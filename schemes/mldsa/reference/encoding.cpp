#include "schemes/mldsa/reference/encoding.hpp"

#include <algorithm>

#include "schemes/common/reference/bit_fields.hpp"

namespace pqbench::mldsa::reference {
namespace {

constexpr int32_t t0_top = 1 << (t0_bits - 1);

Bytes copy_of(ByteView bytes) { return {bytes.begin(), bytes.end()}; }

Bytes join(std::initializer_list<ByteView> parts) {
  Bytes joined;
  for (const ByteView part : parts) {
    joined.insert(joined.end(), part.begin(), part.end());
  }
  return joined;
}

/// Algorithm 16.
Bytes simple_bit_pack(const Vector& v, unsigned bits) {
  Bytes bytes(v.size() * packed_bytes(bits));
  for (unsigned i = 0; i < v.size(); ++i) {
    write_fields(bits, v[i], poly_at(ByteSpan(bytes), bits, i));
  }
  return bytes;
}

/// Algorithm 17.
Bytes bit_pack(const Vector& v, unsigned bits, int32_t top) {
  return simple_bit_pack(each_coefficient([top](int32_t x) { return top - centred(x); }, v), bits);
}

/// Algorithm 18.
Vector simple_bit_unpack(ByteView bytes, unsigned bits) {
  Vector v(bytes.size() / packed_bytes(bits));
  for (unsigned i = 0; i < v.size(); ++i) {
    v[i] = read_fields<Poly>(bits, poly_at(bytes, bits, i));
  }
  return v;
}

/// Algorithm 20.
Bytes hint_bit_pack(const Params& params, const Vector& h) {
  Bytes y(params.omega + params.k);
  unsigned index = 0;
  for (unsigned i = 0; i < params.k; ++i) {
    for (unsigned j = 0; j < n; ++j) {
      if (h[i][j] != 0) {
        y[index++] = j;
      }
    }
    y[params.omega + i] = index;
  }
  return y;
}

/// Algorithm 21.
Vector hint_bit_unpack(const Params& params, ByteView y, std::vector<Check>& failed) {
  const auto require = [&](bool holds, Check check) {
    if (!holds && std::ranges::count(failed, check) == 0) {
      failed.push_back(check);
    }
  };
  Vector h(params.k);
  unsigned index = 0;
  for (unsigned i = 0; i < params.k; ++i) {
    const unsigned total = y[params.omega + i];
    require(total <= params.omega, Check::total_within_omega);
    require(total >= index, Check::totals_rise);
    for (const unsigned first = index; index < std::min(total, params.omega); ++index) {
      require(index == first || y[index - 1] < y[index], Check::positions_rise);
      h[i][y[index]] = 1;
    }
  }
  for (; index < params.omega; ++index) {
    require(y[index] == 0, Check::zero_padding);
  }
  return h;
}

}  // namespace

Vector bit_unpack(ByteView bytes, unsigned bits, int32_t top) {
  return each_coefficient([top](int32_t x) { return residue(top - x); },
                          simple_bit_unpack(bytes, bits));
}

/// Algorithm 22.
Bytes pk_encode(const PublicKey& pk) { return join({pk.rho, simple_bit_pack(pk.t1, t1_bits)}); }

/// Algorithm 23.
PublicKey pk_decode(ByteView pk) {
  return {copy_of(pk.first(seed_bytes)), simple_bit_unpack(pk.subspan(seed_bytes), t1_bits)};
}

/// Algorithm 24.
Bytes sk_encode(const Params& params, const PrivateKey& sk) {
  return join({sk.rho, sk.key, sk.tr, bit_pack(sk.s1, params.s_bits(), params.eta),
               bit_pack(sk.s2, params.s_bits(), params.eta), bit_pack(sk.t0, t0_bits, t0_top)});
}

/// Algorithm 25.
PrivateKey sk_decode(const Params& params, ByteView sk) {
  const auto take = [&](size_t bytes) {
    const ByteView part = sk.first(bytes);
    sk = sk.subspan(bytes);
    return part;
  };
  const unsigned s_bits = params.s_bits();
  return {.rho = copy_of(take(seed_bytes)),
          .key = copy_of(take(seed_bytes)),
          .tr = copy_of(take(hash_bytes)),
          .s1 = bit_unpack(take(params.l * packed_bytes(s_bits)), s_bits, params.eta),
          .s2 = bit_unpack(take(params.k * packed_bytes(s_bits)), s_bits, params.eta),
          .t0 = bit_unpack(sk, t0_bits, t0_top)};
}

/// Algorithm 26.
Bytes sig_encode(const Params& params, const Signature& signature) {
  return join({signature.commitment, bit_pack(signature.z, params.z_bits(), params.gamma1),
               hint_bit_pack(params, signature.h)});
}

/// Algorithm 27.
Signature sig_decode(const Params& params, ByteView signature, std::vector<Check>& failed) {
  const ByteView z = signature.first(params.hint_offset()).subspan(params.commitment_bytes);
  return {copy_of(signature.first(params.commitment_bytes)),
          bit_unpack(z, params.z_bits(), params.gamma1),
          hint_bit_unpack(params, signature.subspan(params.hint_offset()), failed)};
}

/// Algorithm 28.
Bytes w1_encode(const Params& params, const Vector& w1) {
  return simple_bit_pack(w1, params.w1_bits());
}

}  // namespace pqbench::mldsa::reference
