#include "harness/results/document.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ctime>
#include <fstream>

#include "base/errors.hpp"
#include "base/json_file.hpp"
#include "harness/results/machine.hpp"
#include "harness/results/row.hpp"
#include "harness/worker/worker.hpp"
#include "schemes/common/reference/symmetric.hpp"

namespace pqbench {
namespace {

using Type = Json::value_t;

Json configurations_digest(const std::vector<Configuration>& configurations) {
  std::string identities;
  for (const Configuration& configuration : configurations) {
    identities += row_identity(configuration_fields(configuration)) + "\n";
  }
  const Bytes digest = sha2_256({as_bytes(identities)});
  return {{"configurations", configurations.size()},
          {"digest", fmt::format("{:02x}", fmt::join(ByteView(digest).first(8), ""))}};
}

void require(const JsonFile& file, const Json& object, const char* key, Type type) {
  std::ignore = file.member(object, key, type);
}

size_t bounded(const JsonFile& file, const Json& object, const char* key, size_t least,
               size_t most) {
  const size_t value = file.member(object, key, Type::number_unsigned);
  if (value < least || value > most) {
    file.fail(object[key], fmt::format("\"{}\" is not from {} to {}", key, least, most));
  }
  return value;
}

void check_heading(const JsonFile& file, const Json& document) {
  if (!document.contains("schema_version")) {
    file.fail(document, "not a pqbench result file: it has no \"schema_version\"");
  }
  if (const Json& version = document["schema_version"]; version != schema_version) {
    file.fail(version, fmt::format("its schema_version is {:.20}, and this pqbench reads {}",
                                   to_line(version), schema_version));
  }
  require(file, document, "build", Type::object);
  require(file, file.member(document, "device", Type::object), "name", Type::string);
  require(file, document, "results", Type::array);
  const Json& run = file.member(document, "run", Type::object);
  require(file, run, "start_time", Type::string);
  require(file, run, "seed", Type::number_unsigned);
  require(file, run, "completed", Type::boolean);
  if (run.contains("shard") && !run["shard"].is_null()) {
    const size_t count = bounded(file, run["shard"], "count", 1, max_configurations);
    bounded(file, run["shard"], "index", 0, count - 1);
    bounded(file, file.member(run, "plan", Type::object), "configurations", 1, max_configurations);
  }
}

void check_row(const JsonFile& file, const Json& row) {
  const auto check = [&](const std::string& key, bool (Json::*fits)() const noexcept) {
    if (!row.contains(key) || !(row[key].is_null() || (row[key].*fits)())) {
      file.fail(row, fmt::format("the row's \"{}\" is missing or has the wrong type", key));
    }
  };
  for (const std::string& key : identity_fields()) {
    // Older files lack these two.
    if ((key == parameter_axis.name || key == message_bytes_field) && !row.contains(key)) {
      continue;
    }
    if (key == message_bytes_field) {
      check(key, &Json::is_number_unsigned);
    } else {
      check(key, key == "batch" ? &Json::is_number : &Json::is_string);
    }
  }
  for (const char* key : {"grid", "block", "median_ns", "noise", "ops_per_s"}) {
    check(key, &Json::is_number);
  }
  check("reason", &Json::is_string);
  const Json& status = file.member(row, "status", Type::string);
  constexpr std::array statuses{Status::ok, Status::incorrect, Status::unsupported, Status::failed};
  if (std::ranges::none_of(statuses, [&](Status known) { return status == status_name(known); })) {
    file.fail(status, fmt::format("unknown status {:.40}", to_line(status)));
  }
}

/// Whether it is the start of a JSON value, and no more.
bool ends_early(std::string_view text) {
  try {
    std::ignore = Json::parse(text, [](auto&&...) { return false; });
  } catch (const Json::parse_error& error) {
    return error.byte > text.size();
  } catch (const Json::exception&) {
    return false;
  }
  return false;
}

/// Takes a line off `rest`, and gives it unless a crash spoiled it. After a power cut, a file may
/// have its new length, and zeros where its last bytes should be.
std::string_view take_sound_line(std::string_view& rest) {
  const size_t end = rest.find('\n');
  const std::string_view whole = rest.substr(0, end);
  rest.remove_prefix(std::min(whole.size() + 1, rest.size()));
  const std::string_view line = trim(whole.substr(0, whole.find('\0')));
  if (end == std::string_view::npos || whole.find('\0') != std::string_view::npos) {
    return line.ends_with('}') && Json::accept(line) ? line : "";
  }
  constexpr std::string_view filler{" \t\r\n\0", 5};
  const bool is_last = !line.empty() && rest.find_first_not_of(filler) == std::string_view::npos;
  return is_last && ends_early(line) ? "" : line;
}

/// Unlike a TextFile, it may hold zero bytes.
std::string journal_bytes(const std::filesystem::path& path) {
  std::string bytes(checked_document_size(path), '\0');
  std::ifstream stream(path, std::ios::binary);
  if (bytes.empty() || !stream) {
    return TextFile::read(path, max_document_bytes).text;  // It reads a pipe, or names the cause.
  }
  bytes.resize(stream.read(bytes.data(), bytes.size()).gcount());
  return bytes;
}

}  // namespace

Json start_document(const std::vector<std::string>& argv, const Settings& settings,
                    const std::vector<Configuration>& configurations,
                    const std::optional<Shard>& shard, const Json& device) {
  return {{"schema_version", schema_version},
          {"run",
           {{"argv", argv},
            {"start_time", utc_now("%Y-%m-%dT%H:%M:%SZ")},
            {"seed", settings.seed},
            {"completed", false},
            {"settings", recorded_settings(settings)},
            {"plan", configurations_digest(configurations)},
            {"shard", shard ? Json{{"index", shard->index}, {"count", shard->count}} : Json()}}},
          {"build", build_fields()},
          {"device", device},
          {"results", Json::array()}};
}

std::string document_text(const Json& document) {
  std::string text = "{\n";
  for (const auto& [key, value] : document.items()) {
    if (key != "results") {
      text += fmt::format("  {}: {},\n", to_line(key), to_line(value));
    }
  }
  text += "  \"results\": [";
  const char* separator = "\n    ";
  for (const Json& row : document.at("results")) {
    text += std::exchange(separator, ",\n    ") + to_line(row);
  }
  return text + "\n  ]\n}\n";
}

std::string journal_text(const Json& document) {
  Json heading;
  for (const auto& [key, value] : document.items()) {
    heading[key] = key == "results" ? Json::array() : value;
  }
  std::string text = to_line(heading) + "\n";
  for (const Json& row : document.at("results")) {
    text += to_line(row) + "\n";
  }
  return text;
}

Json parse_document(TextFile file) {
  const JsonFile parsed(std::move(file));
  check_heading(parsed, parsed.root());
  for (const Json& row : parsed.root()["results"]) {
    check_row(parsed, row);
  }
  return parsed.root();
}

std::optional<Json> parse_journal(std::string name, std::string_view text) {
  // As one array whose elements keep their lines, so that a failure names the right one.
  std::string array = "[";
  const char* separator = "";
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  while (!text.empty()) {
    if (const std::string_view line = take_sound_line(text); !line.empty()) {
      array.append(std::exchange(separator, ",")).append(line);
    }
    array += text.empty() ? "" : "\n";
  }
  if (*separator == '\0') {
    return std::nullopt;
  }
  const JsonFile parsed(TextFile::from_bytes(std::move(name), array + "]"));
  const Json& lines = parsed.root();
  check_heading(parsed, lines.empty() ? lines : lines.front());
  Json document = lines.front();
  Json& rows = document["results"] = Json::array();
  for (auto row = std::next(lines.begin()); row != lines.end(); ++row) {
    check_row(parsed, *row);
    rows.push_back(*row);
  }
  return document;
}

size_t checked_document_size(const std::filesystem::path& path) {
  std::error_code no_size;
  const size_t size = std::filesystem::file_size(path, no_size);
  if (!no_size && size > max_document_bytes) {
    throw UsageError(
        fmt::format("{}: larger than {} MiB", path.string(), max_document_bytes >> 20));
  }
  return no_size ? 0 : size;
}

std::optional<Json> read_journal(const std::filesystem::path& path) {
  return parse_journal(path.string(), journal_bytes(path));
}

Json read_document(const std::filesystem::path& path) {
  if (path.extension() != journal_suffix) {
    return parse_document(TextFile::read(path, max_document_bytes));
  }
  std::optional<Json> document = read_journal(path);
  if (!document) {
    throw UsageError(fmt::format("{}:1: the journal is empty", path.string()));
  }
  return std::move(*document);
}

std::optional<Shard> shard_of(const Json& document) {
  const Json shard = document["run"].value("shard", Json());
  return shard.is_null() ? std::nullopt : std::optional(Shard{shard["index"], shard["count"]});
}

std::string utc_now(const char* format) {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, gmtime_r(&now, &parts))};
}

}  // namespace pqbench
