// The reference for LAC's code: the binary BCH code of length 511 that corrects t errors, shortened
// to 256 bits of data. Read from the top bit of its first byte, a codeword's degrees fall.
#pragma once

#include "base/bytes.hpp"
#include "schemes/lac/params.hpp"

namespace pqbench::lac::reference {

/// The message, its parity, and zeros up to a whole word.
Bytes bch_encode(const Params& params, ByteView message);

/// The message, if at most t bits are wrong.
Bytes bch_decode(const Params& params, ByteView received);

}  // namespace pqbench::lac::reference
