#include "schemes/common/reference/operands.hpp"

#include "schemes/common/reference/symmetric.hpp"

namespace pqbench {

Bytes OperandFormat::make(std::string_view buffer, size_t count, uint64_t seed,
                          size_t index) const {
  constexpr size_t last_wave = 18;
  const Bytes random = seeded_bytes(seed, buffer, index, 2 * count);
  Bytes values(count * bytes);
  for (size_t i = 0; i < count; ++i) {
    const int uniform = random[2 * i] + 256 * random[2 * i + 1];
    int value = least + uniform % (most - least + 1);
    if (index >= 1 && index <= last_wave) {
      value = ((i % 256 >> (last_wave - index) / 2) + index) % 2 == 1 ? most : least;
    } else if (index % 4 == 3) {
      value = uniform % 2 == 1 ? most : least;
    }
    for (size_t byte = 0; byte < bytes; ++byte) {
      values[i * bytes + byte] = static_cast<uint8_t>(value >> 8 * byte);
    }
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
