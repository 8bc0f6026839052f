// The reference's polynomials (FIPS 204, sections 7.4 to 7.6). Written to be read beside the
// standard: it is not constant-time, and shares nothing with the kernels.
#pragma once

#include <array>
#include <vector>

#include "schemes/mldsa/params.hpp"

namespace pqbench::mldsa::reference {

inline constexpr unsigned n = 256;
inline constexpr int32_t q = modulus;

/// In algorithm 41, and in algorithm 45.
inline constexpr unsigned transform_multiplications = 8 * n / 2;
inline constexpr unsigned product_multiplications = n;

/// Coefficients are in [0, q).
struct Poly : std::array<int32_t, n> {};
using Vector = std::vector<Poly>;
using Matrix = std::vector<Vector>;  ///< By rows.

/// From [-q, q) to [0, q). A branch here would be mispredicted half of the time.
constexpr int32_t residue(int32_t x) { return x + (x >> 31 & q); }
/// From [0, q) to [-(q - 1) / 2, (q - 1) / 2].
constexpr int32_t centred(int32_t x) { return x - (x > q / 2 ? q : 0); }

/// Applies `function` to each coefficient of a vector, or of several side by side.
template <class Function, class... Vectors>
Vector each_coefficient(Function function, Vector first, const Vectors&... others) {
  for (size_t i = 0; i < first.size(); ++i) {
    for (unsigned j = 0; j < n; ++j) {
      first[i][j] = function(first[i][j], others[i][j]...);
    }
  }
  return first;
}

Vector operator+(Vector a, const Vector& b);
Vector operator-(Vector a, const Vector& b);
int32_t infinity_norm(const Vector& v);

Poly ntt(Poly w);
Poly inverse_ntt(Poly w);
Vector ntt(Vector v);
Vector inverse_ntt(Vector v);

/// Equation 7.1 term by term, and its inverse.
Poly ntt_by_definition(const Poly& w);
Poly inverse_ntt_by_definition(const Poly& w);

/// Algorithms 47 and 48, on NTTs.
Vector operator*(const Poly& c, Vector v);
Vector operator*(const Matrix& a, const Vector& v);

/// r = 2 gamma2 high + low mod q, with `low` centred.
struct Decomposed {
  int32_t high;
  int32_t low;
};

Decomposed decompose(const Params& params, int32_t r);
Vector high_bits(const Params& params, Vector r);
Vector low_bits(const Params& params, Vector r);
Vector use_hint(const Params& params, const Vector& h, Vector r);

/// 1 where two vectors differ, and 0 elsewhere. Of two vectors' high bits, it is algorithm 39.
Vector differences(Vector a, const Vector& b);
unsigned count_ones(const Vector& h);

}  // namespace pqbench::mldsa::reference
