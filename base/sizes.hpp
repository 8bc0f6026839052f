// Counting whole tiles.
#pragma once

#include <type_traits>

namespace pqbench {

template <class Count>
constexpr Count divide_up(Count count, std::type_identity_t<Count> unit) {
  return (count + unit - 1) / unit;
}

template <class Count>
constexpr Count round_up(Count count, std::type_identity_t<Count> unit) {
  return divide_up(count, unit) * unit;
}

}  // namespace pqbench
