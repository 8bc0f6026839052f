// The standalone products of the TensorCrypto paper, which belong to no KEM.
#pragma once

#include <array>
#include <string>

#include "base/product_form.hpp"

namespace pqbench::tensorcrypto {

inline constexpr unsigned q_bits = 11;
inline constexpr unsigned q = 1U << q_bits;

/// Table 3, and 251 and 401 for Table 6.
inline constexpr std::array<unsigned, 11> cyclic_lengths{32,  64,  128, 192, 251, 256,
                                                         384, 401, 512, 768, 1024};

inline std::string cyclic_name(unsigned n) { return "cyclic-" + std::to_string(n); }

/// Table 9: the secrets of several operations, side by side, times the one matrix that they share.
struct Dense {
  static constexpr int secret_bound = 4;

  const char* name;
  unsigned n;
  unsigned vectors;

  [[nodiscard]] constexpr ProductForm form() const { return {n, q, Structure::dense}; }
};

inline constexpr std::array<Dense, 4> dense_products{{{"frodo-ii-server", 570, 570},
                                                      {"frodo-ii-client", 570, 512},
                                                      {"tensorfro-server", 560, 550},
                                                      {"tensorfro-client", 560, 552}}};

}  // namespace pqbench::tensorcrypto
