// The device memory of the Python package. All its work is in CUDA's legacy default stream, which
// is never destroyed, and which PyTorch and CuPy use unless they are told otherwise. Without a
// GPU's index, the memory is the host's, for the emulator.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <optional>

#include "runtime/cuda/handles.hpp"

namespace pqbench::python {

using GpuIndex = std::optional<unsigned>;
using SharedPool = std::shared_ptr<std::remove_pointer_t<cudaMemPool_t>>;

/// nanobind raises it as a MemoryError.
struct OutOfMemory : std::bad_alloc {
  [[nodiscard]] const char* what() const noexcept override {
    return "the batch does not fit in the GPU's or the host's memory";
  }
};

/// Keeps what is freed for the next call, until it is destroyed. Its blocks may outlast it.
class Pool {
 public:
  explicit Pool(GpuIndex index);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  const GpuIndex gpu;

 private:
  friend class Block;
  SharedPool pool_;
};

class Block {
 public:
  /// Throws OutOfMemory.
  Block(const Pool& pool, size_t bytes);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block();

  [[nodiscard]] std::byte* data() const { return data_; }

  /// Host memory may be changed as soon as it returns; device memory is read in the stream. The
  /// copy is erased when it is freed.
  void copy_from(const void* from, size_t bytes);
  /// Waits for the work that writes it.
  void download(void* to, size_t offset, size_t bytes) const;

  /// Has a DLPack consumer's stream wait for the work that writes it: 1 is the legacy stream, 2 the
  /// thread's own, and -1 asks for no wait.
  void lend_to(intptr_t stream);

  const GpuIndex gpu;

 private:
  SharedPool pool_;
  std::byte* data_ = nullptr;
  size_t copied_bytes_ = 0;
  bool is_in_other_streams_ = false;
};

/// All that the stream holds now. Destroying it waits for that.
class Mark {
 public:
  explicit Mark(const Pool& pool);
  Mark(const Mark&) = delete;
  Mark& operator=(const Mark&) = delete;
  ~Mark();

  [[nodiscard]] bool is_passed() const;

 private:
  GpuIndex gpu_;
  cuda::Owned<cudaEvent_t> event_;
};

}  // namespace pqbench::python
