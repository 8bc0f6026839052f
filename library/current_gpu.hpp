// Working on one GPU without disturbing the caller's choice of another.
#pragma once

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <optional>

namespace pqbench::library {

/// Makes a GPU the thread's current one for a while; without an index it does nothing. It puts back
/// the driver's context, and not the runtime's device: in a thread that had chosen none,
/// cudaSetDevice(0) would allocate a context on GPU 0.
class CurrentGpu {
 public:
  explicit CurrentGpu(std::optional<unsigned> index) noexcept {
    if (index) {
      // Before the driver's first use this fails, and then there is no context to put back.
      restores_ = driver().get != nullptr && driver().set != nullptr && driver().get(&before_) == 0;
      status_ = cudaSetDevice(static_cast<int>(*index));
    }
  }

  CurrentGpu(const CurrentGpu&) = delete;
  CurrentGpu& operator=(const CurrentGpu&) = delete;

  ~CurrentGpu() {
    if (restores_) {
      driver().set(before_);
    }
  }

  /// It does not throw, because destructors use it too.
  [[nodiscard]] cudaError_t status() const { return status_; }

 private:
  struct Driver {
    int (*get)(void** context) = nullptr;
    int (*set)(void* context) = nullptr;
  };

  /// Looked up and not linked, so that the library loads where there is no driver.
  static const Driver& driver() {
    static const Driver found = [] {
      void* library = dlopen("libcuda.so.1", RTLD_NOW);
      if (library == nullptr) {
        return Driver{};
      }
      return Driver{reinterpret_cast<int (*)(void**)>(dlsym(library, "cuCtxGetCurrent")),
                    reinterpret_cast<int (*)(void*)>(dlsym(library, "cuCtxSetCurrent"))};
    }();
    return found;
  }

  void* before_ = nullptr;
  bool restores_ = false;
  cudaError_t status_ = cudaSuccess;
};

}  // namespace pqbench::library
