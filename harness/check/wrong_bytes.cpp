#include "harness/check/wrong_bytes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "base/durable_file.hpp"

namespace pqbench {
namespace {

namespace fs = std::filesystem;

constexpr size_t bytes_shown = 8;

void write_files(const fs::path& folder, const char* role, const Record& record) {
  for (const auto& [name, bytes] : record) {
    DurableFile::replace(folder / fmt::format("{}-{}.bin", role, name),
                         {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }
}

}  // namespace

std::optional<std::string> describe_difference(const std::string& name, ByteView expected,
                                               ByteView actual) {
  const size_t at = std::ranges::mismatch(expected, actual).in1 - expected.begin();
  if (at == expected.size()) {
    return std::nullopt;
  }
  const size_t shown = std::min(bytes_shown, expected.size() - at);
  return fmt::format("{} is wrong at byte {}: expected {:02x}, got {:02x}", name, at,
                     fmt::join(expected.subspan(at, shown), " "),
                     fmt::join(actual.subspan(at, shown), " "));
}

void WrongBytes::add(ByteView expected, ByteView actual,
                     const std::function<uint8_t(size_t)>& poison) {
  if (std::ranges::equal(expected, actual)) {
    return;
  }
  ++items;
  for (size_t i = 0; i < actual.size(); ++i) {
    if (actual[i] != expected[i]) {
      ++bytes;
      unwritten += actual[i] == poison(i) ? 1 : 0;
    }
  }
}

std::string WrongBytes::describe(size_t batch) const {
  // One wrong byte in 256 equals the poison by chance.
  const bool is_chance = unwritten <= bytes / 32;
  const std::string how_many = unwritten == bytes ? "all"
                               : is_chance        ? "none"
                                                  : std::to_string(unwritten);
  return fmt::format("{} of {} items and {} byte{} differ, {} left unwritten", items, batch, bytes,
                     bytes == 1 ? "" : "s", how_many);
}

Dump::Dump(std::optional<fs::path> folder, std::string configuration)
    : folder_(std::move(folder)), configuration_(std::move(configuration)) {
  std::ranges::replace(configuration_, ' ', '-');
}

std::string Dump::write(const std::function<WrongItem()>& item) {
  const std::optional<fs::path> parent = std::exchange(folder_, std::nullopt);
  if (!parent) {
    return "";
  }
  const WrongItem wrong = item();
  const std::string name = fmt::format("{}-item-{}", configuration_, wrong.index);
  try {
    fs::create_directories(*parent);
    fs::path folder = *parent / name;
    for (size_t copy = 2; !fs::create_directory(folder); ++copy) {
      folder = *parent / fmt::format("{}.{}", name, copy);
    }
    write_files(folder, "input", wrong.inputs);
    write_files(folder, "expected", wrong.expected);
    write_files(folder, "actual", wrong.actual);
    return "; the item is in " + folder.string();
  } catch (const std::system_error& error) {
    return fmt::format("; cannot dump it in {}: {}", parent->string(), error.code().message());
  }
}

}  // namespace pqbench
