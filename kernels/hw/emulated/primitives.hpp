// The primitives of hw.hpp on the emulator; ../cuda/primitives.hpp says what each means. Include
// hw.hpp, not this file.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

#include "kernels/hw/emulated/block.hpp"
#include "kernels/hw/emulated/mma.hpp"

namespace pqbench::emulated::hw {

using emulator::Collective;
using emulator::Site;

inline constexpr Backend backend = Backend::emulator;

template <class K>
Kernel erase_type() {
  return {.traits = K::traits, .emulated_entry = [](const void* arguments) {
            K::run(*static_cast<const K::Args*>(arguments));
          }};
}

template <class T>
inline constexpr T table{};

template <class T>
inline constexpr T uniform_table{};

inline unsigned thread_index() { return emulator::running->thread; }
inline unsigned block_index() { return emulator::running->index; }
inline unsigned block_threads() { return emulator::running->shape.block; }
inline unsigned grid_blocks() { return emulator::running->shape.grid; }
inline std::byte* shared_memory() { return emulator::running->shared; }

inline uint32_t shared_address(const void* place) {
  return static_cast<uint32_t>(static_cast<const std::byte*>(place) - shared_memory());
}

template <class T>
T& shared_at(uint32_t address) {
  return *reinterpret_cast<T*>(shared_memory() + address);
}

inline void note(Work work) {
  const bool by_warp = work == Work::tile_product || work == Work::mma;
  emulator::running->counts[work] += !by_warp || thread_index() % warp_size == 0 ? 1 : 0;
}

inline void assert_range(int64_t value, int64_t least, int64_t most, const char* what) {
  if (emulator::running != nullptr) {
    emulator::running->check_range(value, least, most, what);
  }
}

inline void sync_warp(Site site = Site::current()) { emulator::running->sync_warp(site); }
inline void sync_block(Site site = Site::current()) { emulator::running->sync_block(site); }

/// Like the instruction, it does not branch on the votes, which may be secret.
inline bool any(bool vote, Site site = Site::current()) {
  uint32_t votes = 0;
  for (const emulator::Registers& lane :
       emulator::running->exchange({uint32_t{vote}}, {Collective::vote, site})) {
    votes |= lane[0];
  }
  return votes != 0;
}

inline uint32_t shuffle_xor(uint32_t value, unsigned distance, Site site = Site::current()) {
  const auto& lanes = emulator::running->exchange({value}, {Collective::shuffle, site});
  return lanes[(thread_index() ^ distance) % warp_size][0];
}

inline uint32_t from_own_half(uint32_t value, unsigned i, Site site = Site::current()) {
  return emulator::running->exchange({value},
                                     {Collective::shuffle, site})[(thread_index() & 16) + i][0];
}

inline uint32_t uniform(uint32_t value) { return value; }

template <size_t count>
Fragment<count> gather(const Fragment<count>& mine, const Fragment<count>& lanes,
                       Site site = Site::current()) {
  static_assert(count <= std::tuple_size_v<emulator::Registers>);
  emulator::Registers offered{};
  std::ranges::copy(mine, offered.begin());
  const auto& all = emulator::running->exchange(offered, {Collective::shuffle, site});
  Fragment<count> theirs;
  for (unsigned i = 0; i < count; ++i) {
    theirs[i] = all[lanes[i] % warp_size][i];
  }
  return theirs;
}

inline Fragment<4> load_columns(const Words<4>* row, Site site = Site::current()) {
  const auto [a, b, c, d] = row->word;
  const auto& rows = emulator::running->exchange({a, b, c, d}, {Collective::shuffle, site});
  const unsigned lane = thread_index() % warp_size;
  const auto entry = [&](unsigned r) { return rows[r][lane / 8] >> lane / 4 % 2 * 16 & 0xFFFF; };
  Fragment<4> columns;
  for (unsigned m = 0; m < columns.size(); ++m) {
    const unsigned upper = 8 * m + lane % 4 * 2;
    columns[m] = entry(upper) | entry(upper + 1) << 16;
  }
  return columns;
}

template <class T>
T load(const T* address) {
  return *address;
}

inline std::byte* advance(std::byte* address, uint32_t stride, uint32_t count) {
  return address + size_t{stride} * count;
}

inline Words<4> load_here(const Words<4>* address) { return *address; }

inline uint32_t value_barrier(uint32_t value) {
  asm("" : "+r"(value));
  return value;
}

inline uint32_t use_here(uint32_t value) { return value; }

inline void prefetch(const void* /*address*/) {}

inline uint32_t xor3(uint32_t a, uint32_t b, uint32_t c) { return a ^ b ^ c; }

inline uint32_t pick_bits(uint32_t mask, uint32_t a, uint32_t b) {
  return (mask & a) | (~mask & b);
}

inline uint32_t funnel_right(uint32_t low, uint32_t high, unsigned shift) {
  return static_cast<uint32_t>((uint64_t{high} << 32 | low) >> (shift % 32));
}

inline uint32_t pick_bytes(uint32_t low, uint32_t high, unsigned selector) {
  const uint64_t bytes = uint64_t{high} << 32 | low;
  uint32_t result = 0;
  for (unsigned i = 0; i < 4; ++i) {
    result |= static_cast<uint32_t>(bytes >> 8 * (selector >> 4 * i & 7) & 0xFF) << 8 * i;
  }
  return result;
}

inline int32_t count_ones(uint32_t bits) { return std::popcount(bits); }
inline unsigned trailing_zeros(uint32_t bits) { return std::countr_zero(bits); }

inline uint32_t multiply_high(uint32_t a, uint32_t b) {
  return static_cast<uint32_t>(uint64_t{a} * b >> 32);
}

inline int32_t multiply_high_signed(int32_t a, int32_t b) {
  return static_cast<int32_t>(int64_t{a} * b >> 32);
}

template <unsigned half>
int32_t dp2a(uint32_t pair, uint32_t bytes, int32_t sum) {
  bytes >>= 16 * half;
  return static_cast<int32_t>(sum + (pair & 0xFFFF) * static_cast<int8_t>(bytes) +
                              (pair >> 16) * static_cast<int8_t>(bytes >> 8));
}

inline void atomic_add(uint64_t* address, uint64_t value) { std::atomic_ref(*address) += value; }

inline void atomic_add(uint32_t* address, uint32_t value) { std::atomic_ref(*address) += value; }

inline uint32_t take_ticket(uint32_t* counter) { return std::atomic_ref(*counter)++; }

inline float multiply_add(float a, float b, float c) { return std::fma(a, b, c); }

inline uint32_t pack_halves(float low, float high) {
  return std::bit_cast<uint32_t>(
      std::array{static_cast<_Float16>(low), static_cast<_Float16>(high)});
}

inline uint32_t dp4a(uint32_t a, uint32_t b, uint32_t sum) {
  for (unsigned shift = 0; shift < 32; shift += 8) {
    sum += (a >> shift & 0xFF) * (b >> shift & 0xFF);
  }
  return sum;
}

template <size_t depth, class Sums>
Sums mma(Fragment<2 * depth> a, Fragment<depth> b, Sums sums, Site site,
         Sums (&add_products)(const emulator::WarpRegisters&, unsigned, Sums)) {
  emulator::Registers mine{};
  std::ranges::copy(b, std::ranges::copy(a, mine.begin()).out);
  const auto& lanes = emulator::running->exchange(mine, {Collective::mma, site});
  note(Work::mma);
  return add_products(lanes, thread_index() % warp_size, sums);
}

inline IntSums mma_s8_s8(Fragment<2> a, Fragment<1> b, IntSums sums = {},
                         Site site = Site::current()) {
  return mma(a, b, sums, site, emulator::add_byte_products<int8_t, int8_t, 1>);
}

inline IntSums mma_s8_s8_k32(Fragment<4> a, Fragment<2> b, IntSums sums = {},
                             Site site = Site::current()) {
  return mma(a, b, sums, site, emulator::add_byte_products<int8_t, int8_t, 2>);
}

inline IntSums mma_s8_u8(Fragment<4> a, Fragment<2> b, IntSums sums = {},
                         Site site = Site::current()) {
  return mma(a, b, sums, site, emulator::add_byte_products<int8_t, uint8_t, 2>);
}

inline IntSums mma_u8_s8(Fragment<4> a, Fragment<2> b, IntSums sums = {},
                         Site site = Site::current()) {
  return mma(a, b, sums, site, emulator::add_byte_products<uint8_t, int8_t, 2>);
}

inline FloatSums mma_f16(Fragment<4> a, Fragment<2> b, FloatSums sums,
                         Site site = Site::current()) {
  return mma(a, b, sums, site, emulator::add_half_products);
}

}  // namespace pqbench::emulated::hw
