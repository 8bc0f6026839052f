// Stages that hash, with a kernel for each path.
#pragma once

#include "kernels/hash/sha3.hpp"
#include "runtime/launch.hpp"

namespace pqbench::PQ_TARGET::keccak {

template <class Function>
Stage hash_stage(const char* name, const HashArgs& args) {
  return hw::launch_by_thread_or_warp<Hash<ThreadSponge<Function>>, Hash<WarpSponge<Function>>>(
      name, args.count, args);
}

template <class Function>
Stage xof_stage(const char* name, const XofArgs& args) {
  return hw::launch_by_thread_or_warp<Xof<ThreadSponge<Function>>, Xof<WarpSponge<Function>>>(
      name, args.count, args);
}

}  // namespace pqbench::PQ_TARGET::keccak
