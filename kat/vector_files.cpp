#include "kat/vector_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "kat/files/kinds.hpp"
#include "kat/files/pairing.hpp"
#include "kat/files/records.hpp"
#include "kat/files/unpack.hpp"
#include "kat/fit/candidates.hpp"

namespace pqbench {
namespace {

namespace fs = std::filesystem;
using Part = VectorSet::Part;

std::optional<fs::path> find_beside(const std::string& file, const std::string& name) {
  for (const char* suffix : {"", ".gz"}) {
    fs::path path = fs::path(file).replace_filename(name + suffix);
    if (std::error_code unreadable; fs::exists(path, unreadable)) {
      return path;
    }
  }
  return std::nullopt;
}

std::string folder_of(const std::string& file) { return fs::path(file).parent_path().string(); }

class Collector {
 public:
  explicit Collector(const std::vector<std::string>& paths) : paths_(paths) {}

  VectorFiles collect() && {
    for (argument_ = 0; argument_ < paths_.size(); ++argument_) {
      std::error_code unreadable;
      if (fs::is_directory(paths_[argument_], unreadable)) {
        add_folder(paths_[argument_]);
      } else {
        add_file(paths_[argument_], /*is_named=*/true);
      }
    }
    pair_acvp_halves();
    for (const Half& half : halves_) {
      argument_ = half.argument;
      noting_damage([&] { add_half(half); });
    }
    for (size_t argument = 0; argument < paths_.size(); ++argument) {
      if (!fruitful_.contains(argument)) {
        found_.refusals.push_back(refusal_of(paths_[argument]));
      }
    }
    return std::move(found_);
  }

 private:
  /// One run names every damaged file, and not only the first.
  template <class Step>
  void noting_damage(Step step) {
    try {
      step();
    } catch (const UsageError& error) {
      found_.damage.emplace_back(error.what());
    } catch (const fs::filesystem_error& error) {
      found_.damage.push_back(
          fmt::format("cannot read {}: {}", error.path1().string(), error.code().message()));
    }
  }

  void leave(const std::string& file, std::string message) {
    first_unread_.emplace(file, found_.unread.size());
    found_.unread.push_back({file, std::move(message)});
  }

  void add_folder(const fs::path& folder) {
    noting_damage([&] {
      const std::set<fs::directory_entry> entries(fs::directory_iterator(folder), {});
      for (const fs::directory_entry& entry : entries) {
        const std::string name = entry.path().string();
        std::error_code broken_link;
        if (entry.is_regular_file(broken_link)) {
          add_file(entry.path(), /*is_named=*/false);
        } else if (!entry.is_directory(broken_link)) {
          leave(name, name + (broken_link ? ": a broken link" : ": not a regular file"));
        } else if (entry.is_symlink()) {
          leave(name, name + ": a link to a folder, which is followed only if you name it");
        } else if (entry.path().filename() == ".git") {
          leave(name, name + ": Git's own folder");
        } else {
          add_folder(entry.path());
        }
      }
    });
  }

  void add_file(const fs::path& path, bool is_named) {
    noting_damage([&] {
      Unpacked unpacked = unpack(path);
      const bool is_json_text = !unpacked.refusal && is_json(unpacked.file);
      // The JSON parser takes the text, so it is judged first.
      const bool must_parse = is_named || (is_json_text && is_meant_as_vectors(unpacked.file));
      try {
        if (unpacked.refusal) {
          throw UsageError(*unpacked.refusal);
        }
        if (is_json_text) {
          add_json(std::move(unpacked.file), is_named);
        } else {
          add_suites(parse_records(unpacked.file));
        }
      } catch (const UsageError& error) {
        if (must_parse || (!is_json_text && is_meant_as_vectors(unpacked.file))) {
          throw;
        }
        leave(path.string(), error.what());
      }
    });
  }

  void add_suites(std::vector<Suite> suites) {
    std::vector<Suite> known;
    std::vector<VectorFiles::Unread> others;
    for (Suite& suite : suites) {
      try {
        require_known_scheme(suite);
        known.push_back(std::move(suite));
      } catch (const OtherScheme& other) {
        others.push_back({suite.file, other.what()});
      }
    }
    if (!known.empty()) {
      fruitful_.insert(argument_);
    }
    std::ranges::move(known, std::back_inserter(found_.suites));
    for (auto& [file, message] : others) {
      leave(file, std::move(message));
    }
  }

  void add_json(TextFile text, bool is_named) {
    const JsonFile& file = json_files_.emplace_back(std::move(text));
    const size_t halves_before = halves_.size();
    json_names_.insert(file.name());
    const std::vector<VectorSet> sets = find_vector_sets(file);
    if (sets.empty()) {
      const char* cause = "not an ACVP vector set: it has no \"testGroups\"";
      if (is_named || is_named_as_acvp(file.name())) {
        file.fail(file.root(), cause);
      }
      leave(file.name(), fmt::format("{}: {}", file.name(), cause));
    }
    for (const VectorSet& set : sets) {
      if (set.part == Part::other_scheme) {
        leave(file.name(),
              fmt::format(
                  "{}: it tests {}, whose sets pqbench does not read", set.name(),
                  set.root->contains("algorithm") ? set.text_of("algorithm") : "another scheme"));
      } else if (set.part == Part::projection) {
        add_projection(set);
      } else {
        halves_.push_back({set, is_named, argument_});
      }
    }
    if (halves_.size() == halves_before) {
      json_files_.pop_back();
    }
  }

  void add_projection(const VectorSet& set) {
    const size_t first = found_.suites.size();
    add_suites(parse_acvp(set, nullptr).suites);
    if (unpacked_name(set.file->name()) != projection_name) {
      return;
    }
    for (size_t suite = first; suite < found_.suites.size(); ++suite) {
      const std::vector<Case>& cases = found_.suites[suite].cases;
      for (size_t index = 0; index < cases.size(); ++index) {
        projected_[folder_of(set.file->name())][cases[index].label] = {suite, index};
      }
    }
  }

  [[nodiscard]] bool lies_by_projection(const Half& half) const {
    return !half.is_named && projected_.contains(folder_of(half.set.file->name()));
  }

  /// Whether the projection in their folder holds all that these cases do.
  [[nodiscard]] bool repeats_projection(const Suite& suite) const {
    const auto& projected = projected_.at(folder_of(suite.file));
    return std::ranges::all_of(suite.cases, [&](const Case& entry) {
      const auto found = projected.find(entry.label);
      if (found == projected.end()) {
        return false;
      }
      const Suite& other_suite = found_.suites[found->second.first];
      const Case& other = other_suite.cases[found->second.second];
      return other_suite.declared_scheme == suite.declared_scheme &&
             other.function == entry.function && other.is_valid == entry.is_valid &&
             std::ranges::includes(other.fields, entry.fields);
    });
  }

  /// The nearest results first. A half that the user named brings in the one that lies beside it.
  void pair_acvp_halves() {
    const auto all = [&](auto is_wanted) {
      std::vector<Half*> chosen;
      for (Half& half : halves_) {
        if (is_wanted(half)) {
          chosen.push_back(&half);
        }
      }
      return chosen;
    };
    const auto any = [](const Half& /*half*/) { return true; };
    const auto may_roam = [&](const Half& half) { return !lies_by_projection(half); };
    const auto fetch_partners = [&](Part part, const char* name) {
      for (const Half* half : all([&](const Half& lone) {
             return lone.is_named && lone.partner == nullptr && lone.set.part == part;
           })) {
        const auto beside = find_beside(half->set.file->name(), name);
        if (beside && !json_names_.contains(beside->string())) {
          argument_ = half->argument;
          add_file(*beside, /*is_named=*/true);
        }
      }
      pair_halves(all(any), Reach::same_folder);
    };
    pair_halves(all(any), Reach::same_folder);
    fetch_partners(Part::prompt, results_name);
    pair_halves(all(may_roam), Reach::same_file_name);
    pair_halves(all(may_roam), Reach::anywhere);
    pair_in_order(all([](const Half& half) { return half.is_named; }));
    fetch_partners(Part::results, prompt_name);
    for (const Half& half : halves_) {
      if (half.partner != nullptr) {
        paired_files_.insert(half.set.file);
      }
    }
  }

  void add_half(const Half& half) {
    if (half.partner == nullptr) {
      add_lone_half(half);
      return;
    }
    if (half.set.part == Part::results) {
      return;
    }
    const VectorSet& results = half.partner->set;
    AcvpCases cases = parse_acvp(half.set, &results);
    if (lies_by_projection(half) && std::ranges::all_of(cases.suites, [&](const Suite& suite) {
          return repeats_projection(suite);
        })) {
      for (const VectorSet* set : {&half.set, &results}) {
        leave(set->file->name(), set->name() + ": it repeats the projection beside it");
      }
      return;
    }
    if (cases.unasked_answers > 0) {
      leave(results.file->name(),
            fmt::format("{}: {} of its answers, whose tcId is not in {}", results.name(),
                        cases.unasked_answers, half.set.name()));
    }
    add_suites(std::move(cases.suites));
    fruitful_.insert(half.partner->argument);
  }

  void add_lone_half(const Half& half) {
    const VectorSet& set = half.set;
    const bool is_prompt = set.part == Part::prompt;
    if (lies_by_projection(half)) {
      leave(set.file->name(), set.name() + ": half of a set, and the projection beside it is read");
    } else if (!is_prompt && (paired_files_.contains(set.file) ||
                              (!half.is_named && set.text_of("algorithm").empty()))) {
      leave(set.file->name(), set.name() + ": results, with no prompt for a scheme here");
    } else {
      const std::string id = set.text_of("vsId");
      throw UsageError(fmt::format("{}: half of an ACVP vector set: give its {} too{}", set.name(),
                                   is_prompt ? results_name : prompt_name,
                                   id.empty() ? "" : ", with the same mode and vsId " + id));
    }
  }

  /// A file that the user named is refused, where in a folder it would only be left.
  std::string refusal_of(const std::string& path) {
    if (std::error_code unreadable; fs::is_directory(path, unreadable)) {
      return path + ": the folder holds no .rsp or ACVP file, or other vectors, for a scheme here";
    }
    const auto found = first_unread_.find(path);
    return found == first_unread_.end() ? path + ": it gave no cases"
                                        : found_.unread[found->second].message;
  }

  const std::vector<std::string>& paths_;
  size_t argument_ = 0;
  std::set<size_t> fruitful_;  ///< The arguments that gave a suite.
  VectorFiles found_;
  std::map<std::string, size_t> first_unread_;  ///< Each file's place in `found_.unread`.

  std::deque<JsonFile> json_files_;  ///< Those that the halves point into.
  std::set<std::string> json_names_;
  std::deque<Half> halves_;
  std::set<const JsonFile*> paired_files_;
  /// By folder and label, the suite and the index of each case of an internalProjection.json.
  std::map<std::string, std::map<std::string, std::pair<size_t, size_t>>> projected_;
};

}  // namespace

VectorFiles read_vector_files(const std::vector<std::string>& paths) {
  return Collector(paths).collect();
}

}  // namespace pqbench
