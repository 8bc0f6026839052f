// The seam between ML-KEM's pipelines, which hash and sample, and its arithmetic, which each method
// supplies.
#pragma once

#include "kernels/field/q3329.hpp"
#include "runtime/catalogue.hpp"
#include "schemes/fields.hpp"
#include "schemes/mlkem/params.hpp"

namespace pqbench::PQ_TARGET::mlkem {

using namespace pqbench::mlkem;
using namespace q3329;

struct KeygenArgs {
  size_t count = 0;
  Items matrix{};
  Items noise{};  ///< The bytes behind s, then e.
  Items pk{};     ///< Already ends in rho.
  Items sk{};
  Items z{};  ///< If present, sk is a KEM's: it also takes the encapsulation key and z.
};

struct EncryptArgs {
  size_t count = 0;
  Items matrix{};  ///< Transposed.
  Items noise{};   ///< The bytes behind y, then e1 and e2.
  Items pk{};
  Items m{};
  Items ct{};  ///< Written by encryption, read by re-encryption.

  Items status{};  ///< Encryption: if present, takes the modulus check, which may zero ct and key.
  Items key{};     ///< Re-encryption replaces it with `rejection` unless the ciphertexts agree.
  Items rejection{};
};

struct DecryptArgs {
  size_t count = 0;
  Items sk{};
  Items ct{};
  Items m{};
};

/// One method's kernels for one k.
struct Arithmetic {
  Stage (*keygen)(const KeygenArgs&);
  Stage (*encrypt)(const EncryptArgs&);
  Stage (*reencrypt)(const EncryptArgs&);
  Stage (*decrypt)(const DecryptArgs&);
};

/// Registers the KEM and PKE operations of both standards at this k.
void add_pipelines(Registry& registry, unsigned k, const Variant& variant,
                   const Arithmetic& arithmetic);

}  // namespace pqbench::PQ_TARGET::mlkem
