#include "runtime/planner.hpp"

#include <stdexcept>

#include "base/errors.hpp"
#include "base/spec.hpp"
#include "runtime/placeholder.hpp"

namespace pqbench {

Items Batch::operator[](std::string_view name) const {
  for (size_t index = 0; index < spec_.buffer_count(); ++index) {
    if (const Buffer& buffer = spec_.buffer(index); buffer.name == name) {
      return {placeholder::of(index, shift_), buffer.stride()};
    }
  }
  throw std::logic_error(spec_.scheme + " " + spec_.op + " has no buffer " + std::string(name));
}

std::byte* Batch::allocate(size_t items, size_t bytes) const {
  if (items != 0 && bytes >= placeholder::region_span / 2 / items) {
    throw Unsupported("the scratch memory does not fit in any memory");
  }
  scratch_bytes_.push_back(items * bytes);
  return placeholder::of(spec_.buffer_count() + scratch_bytes_.size() - 1, shift_);
}

}  // namespace pqbench
