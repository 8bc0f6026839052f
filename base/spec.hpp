// What an operation takes and gives, apart from how it is computed. It lies in base/ because the
// kernels and the references both work from it, and neither may see the other.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace pqbench {

/// One input or output. A batch's items lie end to end in it.
struct Buffer {
  std::string name;
  size_t bytes = 0;          ///< Of one item; of the longest, if the length is variable.
  bool shared = false;       ///< The batch has one item, which all use.
  bool is_secret = true;     ///< No branch or address may depend on it.
  bool is_variable = false;  ///< An input whose items differ in length: see variable_input.
  size_t alignment = 16;     ///< Of its first byte. Kernels move up to 16 bytes at a time.
  bool is_extents = false;   ///< It has an Extent for each item of the buffer before it.

  [[nodiscard]] size_t items(size_t batch) const { return shared ? 1 : batch; }

  /// From one item to the next. It is 0 where an item's place does not follow from its index.
  [[nodiscard]] size_t stride() const { return shared || is_variable ? 0 : bytes; }
};

/// Where an item of a variable buffer lies in it.
struct Extent {
  uint64_t offset;
  uint64_t bytes;
};

/// The two inputs that hold items of any length up to `most_bytes`: `name` has their bytes, and
/// `name_extents` an Extent for each.
std::vector<Buffer> variable_input(const std::string& name, size_t most_bytes);

/// How an operation stands to its scheme.
enum class Role : uint8_t {
  protocol,    ///< What users of the scheme call: keygen, encaps, decaps.
  component,   ///< A part of those, still from bytes to bytes: pke-enc, check-keys.
  standalone,  ///< One piece of arithmetic: ntt, polymul.
};

struct Spec {
  std::string scheme;
  std::string op;
  Role role = Role::standalone;
  /// Where the precision changes the buffers: those that take these. The first is the reference's.
  std::vector<std::string> precisions{};
  std::optional<std::string> keys{};  ///< `distinct` or `shared`, if it takes a key.
  std::vector<Buffer> inputs{};
  std::vector<Buffer> outputs{};
  size_t full_batch = 0;  ///< Enough items to fill a large GPU.

  [[nodiscard]] bool shares_key() const { return keys == "shared"; }

  /// Buffers are numbered through the inputs, and then the outputs.
  [[nodiscard]] size_t buffer_count() const { return inputs.size() + outputs.size(); }
  [[nodiscard]] const Buffer& buffer(size_t index) const {
    return index < inputs.size() ? inputs[index] : outputs.at(index - inputs.size());
  }

  /// An item's own inputs and outputs, as `item_bytes` counts them.
  [[nodiscard]] size_t bytes_moved() const;
};

/// What one item has of these buffers, apart from any that the batch shares, and from variable
/// inputs, whose lengths only the caller knows.
size_t item_bytes(const std::vector<Buffer>& buffers);

/// Adds the operation twice: with a key for each item, and with one for the batch. The key is its
/// first input.
void add_keyed(std::vector<Spec>& specs, Spec spec);

/// Every operation of every scheme, in the order that they are listed and swept.
const std::vector<Spec>& all_specs();

/// Defined at namespace scope, it adds a family's specs. Families come in the order of `position`.
struct SpecRegistration {
  SpecRegistration(int position, void (*add)(std::vector<Spec>&)) noexcept;
};

}  // namespace pqbench
