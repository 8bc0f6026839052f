// What to tell the user when the GPU, the driver and the build do not fit together.
#pragma once

#include <string>

namespace pqbench {

/// "13.0" for 13000.
inline std::string cuda_version_text(unsigned version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

inline std::string old_driver_advice(unsigned driver_version, unsigned build_version) {
  return "the NVIDIA driver runs CUDA " + cuda_version_text(driver_version) +
         " at most, and this build uses CUDA " + cuda_version_text(build_version) +
         ": update the driver, or build with an older toolkit";
}

inline std::string wrong_architecture_advice(const std::string& gpu, unsigned architecture,
                                             const std::string& built_for) {
  const std::string number = std::to_string(architecture);
  return "the " + gpu + " is sm_" + number + ", and this build holds code for " + built_for +
         ": run cmake -B build -DCMAKE_CUDA_ARCHITECTURES=" + number + " and build again";
}

}  // namespace pqbench
