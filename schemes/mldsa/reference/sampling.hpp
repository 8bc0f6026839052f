// Polynomials from seeds (FIPS 204, section 7.3).
#pragma once

#include "base/bytes.hpp"
#include "schemes/mldsa/reference/ring.hpp"

namespace pqbench::mldsa::reference {

Poly sample_in_ball(const Params& params, ByteView commitment);

/// Its entries are NTTs.
Matrix expand_a(const Params& params, ByteView rho);

/// `count` polynomials from number `first` on: s1 starts at 0, and s2 at l.
Vector expand_s(const Params& params, ByteView rho, unsigned first, unsigned count);

Vector expand_mask(const Params& params, ByteView rho, unsigned kappa);

}  // namespace pqbench::mldsa::reference
