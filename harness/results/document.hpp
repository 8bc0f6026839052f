// The JSON document of a sweep: making it, printing it, and reading it back.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "base/text.hpp"
#include "harness/select/configurations.hpp"
#include "harness/select/shard.hpp"

namespace pqbench {

inline constexpr int schema_version = 1;
inline constexpr const char* journal_suffix = ".journal";

/// Four times what the longest sweep writes.
inline constexpr size_t max_document_bytes = size_t{1} << 30;

/// A document with no rows yet, and `run.completed` false. `configurations` are the whole sweep's.
Json start_document(const std::vector<std::string>& argv, const Settings& settings,
                    const std::vector<Configuration>& configurations,
                    const std::optional<Shard>& shard, const Json& device);

/// Strict JSON, with a row to a line.
std::string document_text(const Json& document);

/// The document with no rows on one line, and then a line for each row.
std::string journal_text(const Json& document);

/// These three check every field that pqbench goes on to read, and throw UsageError.
Json parse_document(TextFile file);

/// Blank lines are dropped, and so are lines that a crash cut short or filled with zero bytes.
/// Empty if no other is left.
std::optional<Json> parse_journal(std::string name, std::string_view text);

std::optional<Json> read_journal(const std::filesystem::path& path);

/// 0 for a pipe, or a file that cannot be read. Throws UsageError past `max_document_bytes`.
size_t checked_document_size(const std::filesystem::path& path);

/// A result file, or a journal, which is known by its suffix.
Json read_document(const std::filesystem::path& path);

/// Empty for a document that is no shard.
std::optional<Shard> shard_of(const Json& document);

/// The present time in UTC, by a format of strftime's.
std::string utc_now(const char* format);

}  // namespace pqbench
