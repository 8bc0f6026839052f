// Making a stage of a kernel type. Like the kernels, this is compiled once for each target.
#pragma once

#include <concepts>

#include "base/sizes.hpp"
#include "kernels/hw/hw.hpp"
#include "runtime/stage.hpp"

namespace pqbench::PQ_TARGET::hw {

/// A kernel may also have `static Writes writes(const Args&)`, which lets its stage run beside
/// others.
template <class K>
concept KernelType = requires(const typename K::Args& arguments) {
  { K::traits } -> std::convertible_to<KernelTraits>;
  K::run(arguments);
};

/// `threads` are as many as would finish the stage in one pass.
template <KernelType K>
Stage launch(const char* name, size_t threads, const typename K::Args& arguments) {
  Stage stage;
  stage.name = name;
  stage.kernels.push_back({Mapping::main, erase_type<K>(), threads});
  stage.arguments = pack_arguments(arguments);
  if constexpr (requires { K::writes(arguments); }) {
    stage.writes = K::writes(arguments);
  }
  return stage;
}

/// For a kernel that gives a warp to each of `arguments.count` things.
template <KernelType K>
Stage launch_by_warp(const char* name, const typename K::Args& arguments) {
  return launch<K>(name, arguments.count * warp_size, arguments);
}

/// For kernels that do the same work on `streams` sponges for each of `count` items, by a thread
/// and by a warp. `depth` is the permutations that each sponge makes.
template <KernelType ByThread, KernelType ByWarp>
Stage launch_sponges(const char* name, size_t count, unsigned streams, size_t depth,
                     const typename ByThread::Args& arguments) {
  static_assert(std::is_same_v<typename ByThread::Args, typename ByWarp::Args>);
  Stage stage = launch<ByThread>(name, count * streams, arguments);
  stage.depth = static_cast<unsigned>(depth);
  stage.kernels.front().mapping = Mapping::thread;
  stage.kernels.push_back({Mapping::warp, erase_type<ByWarp>(), count * streams * warp_size});
  return stage;
}

/// The same, with a sliced kernel too.
template <KernelType ByThread, KernelType ByWarp, KernelType Sliced>
Stage launch_sponges(const char* name, size_t count, unsigned streams, size_t depth,
                     const typename ByThread::Args& arguments) {
  static_assert(std::is_same_v<typename ByThread::Args, typename Sliced::Args>);
  Stage stage = launch_sponges<ByThread, ByWarp>(name, count, streams, depth, arguments);
  stage.kernels.push_back({Mapping::sliced, erase_type<Sliced>(),
                           divide_up(count, sliced_sponges) * streams * warp_size});
  return stage;
}

}  // namespace pqbench::PQ_TARGET::hw
