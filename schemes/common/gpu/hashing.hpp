// Stages that hash, with a kernel for each path.
#pragma once

#include "kernels/hash/sha3.hpp"
#include "kernels/hash/sponge_sliced.hpp"
#include "kernels/hash/sponge_thread.hpp"
#include "kernels/hash/sponge_warp.hpp"
#include "runtime/launch.hpp"

namespace pqbench::PQ_TARGET::keccak {

template <class Function>
Stage hash_stage(const char* name, const HashArgs& args) {
  return hw::launch_sponges<Hash<ThreadSponge<Function>>, Hash<WarpSponge<Function>>,
                            Hash<SlicedSponge<Function>>>(
      name, args.count, 1,
      Function::permutations(args.body_bytes + (args.prefix.base != nullptr ? 32 : 0), 1), args);
}

template <class Function>
Stage xof_stage(const char* name, const XofArgs& args) {
  return hw::launch_sponges<Xof<ThreadSponge<Function>>, Xof<WarpSponge<Function>>,
                            Xof<SlicedSponge<Function>>>(
      name, args.count, 1,
      Function::permutations(args.first.bytes + args.second.bytes, args.output.bytes), args);
}

}  // namespace pqbench::PQ_TARGET::keccak
