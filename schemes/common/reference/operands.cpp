#include "schemes/common/reference/operands.hpp"

#include <algorithm>
#include <climits>

#include "schemes/common/reference/symmetric.hpp"

namespace pqbench {

Bytes OperandFormat::make(std::string_view buffer, size_t count, uint64_t seed,
                          size_t index) const {
  constexpr size_t last_wave = 18;
  const OperandFormat draws{std::max<size_t>(bytes, 2), 0, 0};
  const Bytes random = seeded_bytes(seed, buffer, index, draws.bytes * count);
  Bytes values(count * bytes);
  for (size_t i = 0; i < count; ++i) {
    const int uniform = draws.read(random, i) & INT_MAX;
    int value = least + uniform % (most - least + 1);
    if (index >= 1 && index <= last_wave) {
      value = ((i % 256 >> (last_wave - index) / 2) + index) % 2 == 1 ? most : least;
    } else if (index % 4 == 3) {
      value = uniform % 2 == 1 ? most : least;
    }
    write(values, i, value);
  }
  return values;
}

std::function<Record(uint64_t, size_t)> product_inputs(const Spec& spec, OperandFormat matrix,
                                                       OperandFormat input) {
  return [=](uint64_t seed, size_t index) {
    const auto fill = [&](const Buffer& buffer, const OperandFormat& format) {
      return std::pair(buffer.name, format.make(buffer.name, buffer.bytes / format.bytes, seed,
                                                buffer.shared ? 0 : index));
    };
    return Record{fill(spec.inputs[0], matrix), fill(spec.inputs[1], input)};
  };
}

}  // namespace pqbench
