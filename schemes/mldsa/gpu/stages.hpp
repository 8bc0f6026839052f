// The seam between ML-DSA's pipelines, which hash, and its arithmetic, which each method supplies.
#pragma once

#include "base/sizes.hpp"
#include "kernels/field/q8380417.hpp"
#include "kernels/hash/streams.hpp"
#include "runtime/catalogue.hpp"
#include "schemes/mldsa/params.hpp"
#include "schemes/signature_fields.hpp"

namespace pqbench::PQ_TARGET::mldsa {

using namespace pqbench::mldsa;
using namespace q8380417;

static_assert(q == modulus);

inline constexpr size_t poly_bytes = packed_bytes(32);
/// A polynomial with three bytes to a coefficient, as in a stream of the matrix.
inline constexpr unsigned entry_bytes = packed_bytes(24);

/// The most bytes of each stream that are squeezed before they are sampled. A sampler that runs out
/// squeezes its stream again, with no limit.
struct Reserve {
  unsigned matrix = 832;     ///< 277 candidates, in whole sectors. At least 768.
  unsigned secret = 272;     ///< Two blocks. With eta = 4, one polynomial in 160,000 needs more.
  unsigned challenge = 136;  ///< One block. At least 8.
};

struct KeygenArgs {
  size_t count = 0;
  Items seeds{};  ///< rho || rho' || K.
  keccak::Streams matrix{};
  keccak::Streams secrets{};
  Items pk{};
  Items sk{};  ///< All but tr is written.
};

struct SigningKeyArgs {
  size_t count = 0;
  Items sk{};
  keccak::Streams matrix{};
  Items secrets{};
  Items drawn{};  ///< The signing kernel's counter, which is cleared.
};

struct VerifyingKeyArgs {
  size_t count = 0;
  Items pk{};
  Items transformed{};
};

/// Where one attempt to sign keeps its values: offsets, and the size of it all.
struct Slot {
  size_t w = 0;
  size_t masks;
  size_t mu;
  size_t w1;
  size_t commitment;
  size_t challenge;
  size_t bytes;

  constexpr explicit Slot(const Params& params)
      : masks(params.k * poly_bytes),
        mu(masks + params.l * packed_bytes(params.z_bits())),
        w1(mu + hash_bytes),
        commitment(w1 + params.k * packed_bytes(params.w1_bits())),
        challenge(commitment + hash_bytes),
        bytes(round_up(challenge + Reserve().challenge, 128)) {}
};

struct SignArgs {
  size_t count = 0;
  keccak::Streams matrix{};  ///< Sampled in place.
  Items secrets{};
  Items mu{};
  Items mask_seed{};  ///< rho''.
  Items status{};
  Items drawn{};
  Items slots{};  ///< As many as there are items, but they belong to the warps.
  unsigned challenge_bytes = 0;
  Items signature{};
};

struct VerifyArgs {
  size_t count = 0;
  Items pk{};
  keccak::Streams matrix{};
  Items transformed{};  ///< Absent unless the key has been prepared.
  Items signature{};
  keccak::Field challenge{};
  Items w1{};
  Items faults{};  ///< One byte: 1 if the hints are malformed, or z is too large.
};

/// One method's kernels for one parameter set.
struct Arithmetic {
  Stage (*keygen)(const KeygenArgs&);
  Stage (*prepare_signing)(const SigningKeyArgs&);
  Stage (*sign)(const SignArgs&);
  Stage (*prepare_verifying)(const VerifyingKeyArgs&);
  Stage (*verify)(const VerifyArgs&);
};

/// For each parameter set. Tests put it into pipelines with a scant reserve.
std::array<Arithmetic, parameter_sets.size()> butterfly_arithmetic();

/// Registers keygen, sign and verify.
void add_pipelines(Registry& registry, const ParameterSet& params, const Variant& variant,
                   const Arithmetic& arithmetic, Reserve reserve = {});

}  // namespace pqbench::PQ_TARGET::mldsa
