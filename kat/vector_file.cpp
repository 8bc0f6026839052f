#include "kat/vector_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/errors.hpp"
#include "kat/acvp.hpp"

namespace pqbench {
namespace {

namespace fs = std::filesystem;

/// An .rsp file may open with a bracketed heading, but never with a bracket and a brace.
bool is_json(const TextFile& file) {
  std::string_view text = trim(file.text);
  text = text.starts_with('[') ? trim(text.substr(1)) : text;
  return text.starts_with('{') || fs::path(file.name).extension() == ".json";
}

/// Collects files, and pairs ACVP prompts with their results once all have been seen.
class Collector {
 public:
  void add_path(const fs::path& path) {
    std::error_code unreadable;
    if (!fs::is_directory(path, unreadable)) {
      add_file(path, /*named=*/true);
      return;
    }
    std::set<fs::path> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
      const fs::path extension = entry.path().extension();
      if (entry.is_regular_file() && (extension == ".rsp" || extension == ".json")) {
        files.insert(entry.path());
      }
    }
    size_t taken = 0;
    for (const fs::path& file : files) {
      taken += add_file(file, /*named=*/false) ? 1 : 0;
    }
    if (taken == 0) {
      throw UsageError(fmt::format("{}: the folder holds no .rsp or ACVP file", path.string()));
    }
  }

  std::vector<Suite> finish() {
    for (const JsonFile& prompt : prompts_) {
      const JsonFile results = take_results(prompt);
      append(parse_acvp(prompt, &results));
    }
    for (const JsonFile& results : results_) {
      const JsonFile prompt = sibling(results, "prompt.json");
      append(parse_acvp(prompt, &results));
    }
    return std::move(suites_);
  }

 private:
  /// A folder may hold other JSON, and a projection beside the two files that repeat it.
  bool add_file(const fs::path& path, bool named) {
    TextFile text = TextFile::read(path);
    if (!is_json(text)) {
      suites_.push_back(parse_rsp(text));
      return true;
    }
    JsonFile file(std::move(text));
    const AcvpPart part = acvp_part(file);
    if (part == AcvpPart::projection) {
      append(parse_acvp(file, nullptr));
    } else if (part == AcvpPart::other) {
      if (named) {
        file.fail(file.root(), "not an ACVP vector set: it has no \"testGroups\"");
      }
      return false;
    } else if (named || !fs::exists(path.parent_path() / "internalProjection.json")) {
      (part == AcvpPart::prompt ? prompts_ : results_).push_back(std::move(file));
    }
    return true;
  }

  /// The results given from the prompt's folder, else the next given, else those that lie beside
  /// it.
  JsonFile take_results(const JsonFile& prompt) {
    auto found = std::ranges::find_if(results_, [&](const JsonFile& results) {
      return fs::path(results.name()).parent_path() == fs::path(prompt.name()).parent_path();
    });
    if (found == results_.end() && (results_.empty() || fs::exists(beside(prompt, results_name)))) {
      return sibling(prompt, results_name);
    }
    found = found == results_.end() ? results_.begin() : found;
    JsonFile results = std::move(*found);
    results_.erase(found);
    return results;
  }

  static fs::path beside(const JsonFile& file, const char* name) {
    return fs::path(file.name()).replace_filename(name);
  }

  static JsonFile sibling(const JsonFile& file, const char* name) {
    if (!fs::exists(beside(file, name))) {
      throw UsageError(
          fmt::format("{}: half of an ACVP vector set: give its {} too", file.name(), name));
    }
    return JsonFile(TextFile::read(beside(file, name)));
  }

  void append(std::vector<Suite> suites) { std::ranges::move(suites, std::back_inserter(suites_)); }

  static constexpr const char* results_name = "expectedResults.json";

  std::vector<Suite> suites_;
  std::vector<JsonFile> prompts_;
  std::vector<JsonFile> results_;
};

}  // namespace

std::vector<Suite> read_vector_files(const std::vector<std::string>& paths) {
  try {
    Collector collector;
    for (const std::string& path : paths) {
      collector.add_path(path);
    }
    return collector.finish();
  } catch (const fs::filesystem_error& error) {
    throw UsageError(
        fmt::format("cannot read {}: {}", error.path1().string(), error.code().message()));
  }
}

}  // namespace pqbench
