// A kernel that applies one hardware primitive to given words, so that the emulator can be held
// against a real GPU.
#pragma once

#include <array>

#include "runtime/stage.hpp"

namespace pqbench {

inline constexpr auto primitive_names =
    std::array{"xor3",          "funnel_right",  "pick_bytes",
               "multiply_high", "shuffle_xor",   "any",
               "mma_s8_s8",     "mma_s8_u8",     "mma_u8_s8",
               "mma_s8_s8_k32", "multiply_add",  "pack_halves",
               "mma_f16",       "wmma",          "dp2a_dp4a",
               "gather",        "scale_and_add", "pick_bits",
               "load_columns",  "from_own_half", "halves_of_bytes",
               "wgmma_s8",      "wgmma_f16"};

struct ProbeArgs {
  static constexpr size_t input_words = 12;
  static constexpr size_t output_words = 4;

  unsigned primitive;  ///< Its place in primitive_names.
  Items input;         ///< For each thread.
  Items output;
};

namespace gpu {
Stage probe_stage(const ProbeArgs& args);
}

namespace emulated {
Stage probe_stage(const ProbeArgs& args);
}

}  // namespace pqbench
