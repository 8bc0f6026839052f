// The axes. Each is a flag, a config key and a result field under the same name.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/select/implementations.hpp"
#include "harness/select/numbers.hpp"

namespace pqbench {

using AxisValue = std::optional<std::string>;

/// An axis whose values are names, and so choose among implementations.
struct NameAxis {
  const char* name;
  const char* help;
  std::function<AxisValue(const Implementation&)> value;  ///< Empty where the axis does not apply.
};

/// Scheme, op and method come first; the rest tell a method's variants apart.
extern const std::vector<NameAxis> name_axes;
inline constexpr size_t first_variant_axis = 3;

/// Whose code it is. It selects like the others, but is named only for a plug-in's.
extern const NameAxis implementation_axis;

struct AmountAxis {
  const char* name;
  const char* help;
};

extern const std::array<AmountAxis, 3> amount_axes;

/// Unlike those amounts, its values may be 0, and are never `auto`.
extern const AmountAxis message_axis;
inline constexpr const char* message_bytes_field = "message_bytes";  ///< Its name in files.

/// Its values are NAME=LIST, for the parameters that a plug-in declares.
extern const AmountAxis parameter_axis;

/// An axis as the user gave it, kept to tell them of any value that selects nothing.
struct Mention {
  struct Value {
    std::string typed;
    std::set<std::string> matches;
  };

  std::string label;  ///< "--method", or "c.json, sweep 2: method".
  const NameAxis* axis = nullptr;
  std::vector<Value> values{};
  bool shapes_launch = false;  ///< It is a grid or a block, other than `auto`.
  bool sizes_messages = false;
  std::vector<std::string> parameters{};
};

/// The values chosen on each axis that was given, with globs and ranges expanded.
struct Selection {
  std::map<std::string, std::set<std::string>> names;
  std::map<std::string, std::vector<Amount>> amounts;
  std::vector<size_t> message_bytes;  ///< Empty if it was not given.
  /// By name. One with no values was given as `*`.
  std::map<std::string, std::vector<uint32_t>> parameters;
  std::map<std::string, std::shared_ptr<const Mention>> mentions;  ///< Shared where inherited.
  bool on_cpu = false;  ///< It is for the `cpu` back end, whichever the run's is.

  /// Sets an axis from a comma list. Throws UsageError for a value that the axis does not have.
  /// `place` goes before the axis's name in notices. A preset has none, and gets none.
  void set(const std::string& axis, std::string_view list, const std::optional<std::string>& place);

  /// Takes every axis that `other` gives.
  void override_with(const Selection& other);

  [[nodiscard]] bool empty() const {
    return names.empty() && amounts.empty() && message_bytes.empty() && parameters.empty();
  }
  [[nodiscard]] size_t amount_count() const;
  [[nodiscard]] bool admits(const Implementation& implementation) const;

  /// Those that keep it out.
  [[nodiscard]] std::vector<const NameAxis*> axes_against(
      const Implementation& implementation) const;
};

std::vector<std::string> axis_names();
bool is_axis(std::string_view name);
const char* backend_name(Backend backend);

/// " message-bytes 1024". Empty for no length, and for the usual one.
std::string describe_messages(std::optional<size_t> bytes);

/// The values that apply, in the axes' order: "ml-kem-768 encaps butterfly int16 ...". It ends with
/// the messages' length, if that is not the usual one.
std::string describe(const Implementation& implementation);

}  // namespace pqbench
