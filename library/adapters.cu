#include "kernels/hash/sponge_thread.hpp"
#include "library/adapters.hpp"

namespace pqbench::PQ_TARGET {
namespace {

/// A lane holds an item's sponge. The warp writes its lanes' blocks together and by bytes, since an
/// item may start anywhere.
struct ExpandCoins {
  using Function = keccak::Shake256;
  using Sponge = keccak::ThreadSponge<Function>;
  using Args = library::CoinsArgs;
  using Blocks = std::array<std::array<keccak::Word, Function::rate>, warp_size>;

  static constexpr KernelTraits traits{.max_block = 128, .shared_per_warp = sizeof(Blocks)};
  static constexpr unsigned seed_words = std::tuple_size_v<library::Seed>;
  static constexpr unsigned block_bytes = Function::rate * sizeof(keccak::Word);

  static PQ_DEVICE void run(const Args& args) {
    Sponge::for_each_streaming(args.count, [&](Sponge& sponge) {
      sponge.load_last_block(seed_words + 1, Function::ending(), [&](unsigned i) {
        return keccak::as_word(i < seed_words ? args.seed[i % seed_words] : sponge.index);
      });
      for (size_t done = 0; done < args.coins.stride; done += block_bytes) {
        sponge.permute();
        write_block(sponge, args.coins.from(done),
                    std::min<size_t>(args.coins.stride - done, +block_bytes));
      }
    });
  }

  static PQ_DEVICE void write_block(const Sponge& sponge, Items output, size_t bytes) {
    auto& blocks = hw::warp_shared<Blocks>();
    PQ_UNROLL
    for (unsigned i = 0; i < Function::rate; ++i) {
      blocks[hw::lane()][i] = sponge.state[i];
    }
    hw::sync_warp();
    const size_t first = sponge.index / warp_size * warp_size;
    for (unsigned row = 0; row < warp_size && first + row < sponge.count; ++row) {
      const auto* block = reinterpret_cast<const uint8_t*>(blocks[row].data());
      for (unsigned i = hw::lane(); i < bytes; i += warp_size) {
        hw::item<uint8_t>(output, first + row)[i] = block[i];
      }
    }
    hw::sync_warp();
  }
};

struct CheckExtents {
  using Args = library::ExtentsArgs;
  static constexpr KernelTraits traits{};

  static PQ_DEVICE void run(const Args& args) {
    for (size_t i = hw::grid_thread(); i < args.count; i += hw::grid_threads()) {
      const Extent extent =
          args.given != nullptr ? args.given[i] : Extent{i * args.stride, args.item_bytes};
      // The sum of the offset and the length could wrap.
      const bool is_inside =
          extent.offset <= args.buffer_bytes && extent.bytes <= args.buffer_bytes - extent.offset;
      args.checked[i] = is_inside ? extent : Extent{0, Args::refused_bytes};
    }
  }
};

struct WriteOk {
  using Args = library::OkArgs;
  static constexpr KernelTraits traits{};

  static PQ_DEVICE void run(const Args& args) {
    for (size_t i = hw::grid_thread(); i < args.count; i += hw::grid_threads()) {
      args.ok[i] = args.status[i] == 0 ? 1 : 0;
    }
  }
};

}  // namespace

library::Adapters adapters() {
  return {hw::erase_type<ExpandCoins>(), hw::erase_type<CheckExtents>(), hw::erase_type<WriteOk>()};
}

}  // namespace pqbench::PQ_TARGET
