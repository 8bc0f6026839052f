// The layout of every shape is from the PTX manual. Lane 4g + t holds rows g and g + 8 of A in
// alternate registers, column g of B, and columns 2t and 2t + 1 of the sums. Along k, A and B are
// dealt to t alike, so a sum may run in register order.
#include "kernels/hw/emulated/mma.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace pqbench::emulator {
namespace {

/// The elements in every `step`-th register from `first` on, of lanes 4 * group to 4 * group + 3.
template <class Element, unsigned depth>
auto elements(const WarpRegisters& lanes, unsigned group, unsigned first, unsigned step) {
  std::array<uint32_t, 4 * depth> words;
  for (unsigned i = 0; i < words.size(); ++i) {
    words[i] = lanes[4 * group + i / depth][first + i % depth * step];
  }
  return std::bit_cast<std::array<Element, sizeof words / sizeof(Element)>>(words);
}

template <class Element, unsigned depth>
auto row(const WarpRegisters& lanes, unsigned lane, unsigned which) {
  return elements<Element, depth>(lanes, lane / 4, which, 2);
}

template <class Element, unsigned depth>
auto column(const WarpRegisters& lanes, unsigned lane, unsigned which) {
  return elements<Element, depth>(lanes, 2 * (lane % 4) + which, 2 * depth, 1);
}

/// The compiler's own conversion is a call, and branches on values that may be secret.
std::array<float, 16> widened(const std::array<uint16_t, 16>& halves) {
  std::array<float, 16> values;
  std::ranges::transform(halves, values.begin(), [](uint32_t half) {
    const uint32_t magnitude = half & 0x7FFF;
    const uint32_t is_not_finite = (magnitude + 0x400) >> 15;
    // The factor is the difference of the two exponents' biases.
    return std::bit_cast<float>(half >> 15 << 31 | is_not_finite * 0x7F800000 | magnitude << 13) *
           0x1p112F;
  });
  return values;
}

}  // namespace

template <class A, class B, unsigned depth>
std::array<int32_t, 4> add_byte_products(const WarpRegisters& lanes, unsigned lane,
                                         std::array<int32_t, 4> sums) {
  const std::array rows{row<A, depth>(lanes, lane, 0), row<A, depth>(lanes, lane, 1)};
  const std::array columns{column<B, depth>(lanes, lane, 0), column<B, depth>(lanes, lane, 1)};
  for (unsigned i = 0; i < sums.size(); ++i) {
    const uint32_t added =
        std::inner_product(rows[i / 2].begin(), rows[i / 2].end(), columns[i % 2].begin(), 0);
    sums[i] = static_cast<int32_t>(sums[i] + added);
  }
  return sums;
}

using ByteProducts = std::array<int32_t, 4>(const WarpRegisters&, unsigned, std::array<int32_t, 4>);
template ByteProducts add_byte_products<int8_t, int8_t, 1>;
template ByteProducts add_byte_products<int8_t, int8_t, 2>;
template ByteProducts add_byte_products<int8_t, uint8_t, 2>;
template ByteProducts add_byte_products<uint8_t, int8_t, 2>;

std::array<float, 4> add_half_products(const WarpRegisters& lanes, unsigned lane,
                                       std::array<float, 4> sums) {
  const std::array rows{widened(row<uint16_t, 2>(lanes, lane, 0)),
                        widened(row<uint16_t, 2>(lanes, lane, 1))};
  const std::array columns{widened(column<uint16_t, 2>(lanes, lane, 0)),
                           widened(column<uint16_t, 2>(lanes, lane, 1))};
  for (unsigned i = 0; i < sums.size(); ++i) {
    sums[i] =
        std::inner_product(rows[i / 2].begin(), rows[i / 2].end(), columns[i % 2].begin(), sums[i]);
  }
  return sums;
}

}  // namespace pqbench::emulator
