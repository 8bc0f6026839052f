// What to tell the user when the GPU, the driver and the build do not fit together.
#pragma once

#include <sstream>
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

/// `built_for` is a list such as "sm_86 sm_90a compute_80". Machine code also runs on the later
/// GPUs of its major version, unless it has a suffix. A word such as `native` is taken to fit.
inline bool has_machine_code(unsigned architecture, const std::string& built_for) {
  std::istringstream words(built_for);
  for (std::string word; words >> word;) {
    if (word.starts_with("sm_")) {
      const auto built = static_cast<unsigned>(std::stoul(word.substr(3)));
      const bool is_earlier_kin = built / 10 == architecture / 10 && built < architecture;
      if (built == architecture || (is_earlier_kin && word.back() != 'a')) {
        return true;
      }
    } else if (!word.starts_with("compute_")) {
      return true;
    }
  }
  return false;
}

inline std::string old_gpu_advice(const std::string& gpu, unsigned architecture) {
  return "the " + gpu + " is sm_" + std::to_string(architecture) +
         ", and the kernels need sm_75 or later: --device chooses another GPU, and --backend "
         "emulator needs none";
}

inline std::string wrong_architecture_advice(const std::string& gpu, unsigned architecture,
                                             const std::string& built_for) {
  const std::string number = std::to_string(architecture);
  return "the " + gpu + " is sm_" + number + ", and this build holds code for " + built_for +
         ": run cmake -B build -DCMAKE_CUDA_ARCHITECTURES=" + number + " and build again";
}

}  // namespace pqbench
