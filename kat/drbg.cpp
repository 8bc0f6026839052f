#include "kat/drbg.hpp"

#include <algorithm>
#include <functional>

#include "schemes/common/reference/symmetric.hpp"

namespace pqbench {

Drbg::Drbg(ByteView seed) { update(seed.first(seed_bytes)); }

Bytes Drbg::draw(size_t bytes) {
  Bytes drawn = key_stream(bytes);
  update({});
  return drawn;
}

Bytes Drbg::key_stream(size_t bytes) {
  Bytes counters;
  while (counters.size() < bytes) {
    for (size_t i = counter_.size(); i > 0; --i) {
      if (++counter_[i - 1] != 0) {
        break;
      }
    }
    counters.insert(counters.end(), counter_.begin(), counter_.end());
  }
  Bytes stream = aes_ecb(key_, counters);
  stream.resize(bytes);
  return stream;
}

void Drbg::update(ByteView data) {
  Bytes state = key_stream(seed_bytes);
  std::transform(data.begin(), data.end(), state.begin(), state.begin(), std::bit_xor<>());
  std::ranges::copy(ByteView(state).first(key_.size()), key_.begin());
  std::ranges::copy(ByteView(state).last(counter_.size()), counter_.begin());
}

}  // namespace pqbench
