// The reference's polynomials (FIPS 203, section 4). Written to be read beside the standard: it is
// neither fast nor constant-time, and shares nothing with the kernels.
#pragma once

#include <array>

#include "base/bytes.hpp"

namespace pqbench::mlkem::reference {

inline constexpr unsigned n = 256;
inline constexpr unsigned q = 3329;

/// In algorithm 9, and in algorithm 11.
inline constexpr unsigned transform_multiplications = 7 * n / 2;
inline constexpr unsigned product_multiplications = 5 * n / 2;

/// Coefficients are in [0, q), or in [0, 2^d) once compressed.
using Poly = std::array<unsigned, n>;

Poly operator+(const Poly& a, const Poly& b);
Poly operator-(const Poly& a, const Poly& b);

Poly compress(unsigned d, Poly f);
Poly decompress(unsigned d, Poly f);
void byte_encode(unsigned d, const Poly& f, ByteSpan bytes);
Poly byte_decode(unsigned d, ByteView bytes);

Poly sample_ntt(ByteView rho, uint8_t j, uint8_t i);
Poly sample_poly_cbd(unsigned eta, ByteView bytes);

Poly ntt(Poly f);
Poly inverse_ntt(Poly f);
Poly multiply_ntts(const Poly& f, const Poly& g);

/// Equation 4.12 term by term, and its inverse.
Poly ntt_by_definition(const Poly& f);
Poly inverse_ntt_by_definition(const Poly& f);

}  // namespace pqbench::mlkem::reference
