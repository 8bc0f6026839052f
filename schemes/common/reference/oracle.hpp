// What is computed: schemes and their operations, apart from any way of running them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace pqbench {

using Bytes = std::vector<uint8_t>;
using ByteView = std::span<const uint8_t>;
using ByteSpan = std::span<uint8_t>;

/// The values of one case, by buffer name.
using Record = std::map<std::string, Bytes>;

/// Names that every KEM gives its buffers, so that vector files can fill them.
namespace field {
inline constexpr const char* keygen_coins = "keygen_coins";
inline constexpr const char* encaps_coins = "encaps_coins";
inline constexpr const char* pk = "pk";
inline constexpr const char* sk = "sk";
inline constexpr const char* ct = "ct";
inline constexpr const char* ss = "ss";
/// One byte each: 0 if the key is accepted, 1 if it is refused.
inline constexpr const char* pk_status = "pk_status";
inline constexpr const char* sk_status = "sk_status";
/// The bare kernels' buffers. A product's full-size operand is the matrix.
inline constexpr const char* input = "input";
inline constexpr const char* matrix = "matrix";
inline constexpr const char* output = "output";
}  // namespace field

inline constexpr std::array kem_ops{"keygen", "encaps", "decaps"};

/// What NIST's known-answer procedure needs to know of a KEM.
struct Kem {
  std::string revision;              ///< Which version of the scheme this is, for messages.
  std::string other_revisions;       ///< A sentence on versions that files may follow instead.
  std::vector<size_t> keygen_draws;  ///< The size of each call to randombytes, in order.
  std::vector<size_t> encaps_draws;
  /// Adds the inner values that follow from a record's fields, for the other operations to replay.
  std::function<void(Record&)> add_inner_values = [](Record& /*record*/) {};
};

struct Buffer {
  std::string name;
  size_t bytes = 0;     ///< Of one item.
  bool shared = false;  ///< The batch has one, not one an item.

  [[nodiscard]] size_t items(size_t batch) const { return shared ? 1 : batch; }
};

/// The least work that one item takes.
struct Cost {
  std::optional<unsigned> keccak_permutations{};
  std::optional<unsigned> multiply_adds{};
};

using Compute = std::function<void(std::span<const ByteView> in, std::span<const ByteSpan> out)>;

struct Workload {
  std::string scheme;
  std::string op;
  /// Where the precision changes the buffers: those that take these. The first is the reference's.
  std::vector<std::string> precisions{};
  std::optional<std::string> keys{};
  std::optional<Kem> kem{};           ///< Set for the operations that have known answers.
  std::optional<std::string> note{};  ///< What a reader of its rates must know. `list` shows it.
  std::vector<Buffer> inputs{};
  std::vector<Buffer> outputs{};

  /// The inputs of item `index`, from the seed alone. Shared buffers do not depend on the index.
  std::function<Record(uint64_t seed, size_t index)> make_input{};
  Compute reference{};
  Compute definition{};  ///< A slower, plainer source of expected outputs, where there is one.

  Cost cost{};
  size_t gpu_batch = 0;  ///< Fills a large card.
  size_t cpu_batch = 0;  ///< Takes a core some milliseconds.
  size_t pool = 1021;    ///< A prime, so that no stride of a kernel meets the same input twice.

  /// The batch of `verify` and of the emulator. It is odd, so that it fills no tile, and long
  /// enough for the pool's special inputs.
  size_t checking_batch = 67;
  size_t emulated_answers = 100;  ///< How many known answers the emulator has time to replay.
  bool is_counted = false;        ///< Its kernels compute on the counting type.

  [[nodiscard]] bool is_kem_op() const;

  /// An item's own inputs and outputs.
  [[nodiscard]] size_t bytes_moved() const;
};

/// What one item has of these buffers, apart from any that the batch shares.
size_t item_bytes(const std::vector<Buffer>& buffers);

/// The expected outputs for a record that holds the workload's inputs at their right sizes.
Record expected_outputs(const Workload& workload, const Record& inputs);

}  // namespace pqbench
