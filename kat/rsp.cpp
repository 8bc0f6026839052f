// NIST's .rsp files: records of `name = hex` lines.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/errors.hpp"
#include "kat/drbg.hpp"
#include "kat/known_answers.hpp"
#include "kat/vector_file.hpp"

namespace pqbench {
namespace {

/// Some generators add to each record a ciphertext that must be rejected, and the key that it
/// gives.
constexpr const char* rejected_ct = "ct_n";
constexpr const char* rejected_ss = "ss_n";

/// A record that has the first must have the second.
constexpr std::array companions{
    std::pair{"d", "z"}, std::pair{"z", "d"}, std::pair{rejected_ct, rejected_ss},
    std::pair{rejected_ss, rejected_ct}, std::pair{rejected_ct, field::sk}};

constexpr const char* request_advice =
    ", as in a request (.req) file, which holds no answers: give the .rsp file";

/// The field that each name in a file fills. FIPS 203's names are accepted beside NIST's API's.
std::optional<std::string> field_for(const std::string& key) {
  static const std::map<std::string, std::string> fields{{"seed", seed_field},
                                                         {"pk", field::pk},
                                                         {"ek", field::pk},
                                                         {"sk", field::sk},
                                                         {"dk", field::sk},
                                                         {"ct", field::ct},
                                                         {"c", field::ct},
                                                         {"ss", field::ss},
                                                         {"k", field::ss},
                                                         {"d", "d"},
                                                         {"z", "z"},
                                                         {"msg", field::encaps_coins},
                                                         {"m", field::encaps_coins},
                                                         {rejected_ct, rejected_ct},
                                                         {rejected_ss, rejected_ss}};
  const auto found = fields.find(key);
  return found == fields.end() ? std::nullopt : std::optional(found->second);
}

class RspParser {
 public:
  explicit RspParser(const TextFile& file) : file_(file) {}

  Suite parse() {
    for (std::string_view rest = file_.text; !rest.empty(); ++line_) {
      const size_t end = std::min(rest.find_first_of("\r\n"), rest.size());
      const std::string_view line = rest.substr(0, end);
      rest.remove_prefix(
          std::min(end + (rest.substr(end).starts_with("\r\n") ? 2 : 1), rest.size()));
      read_line(trim(line.substr(0, line.find('#'))));
    }
    end_record();
    if (cases_.empty()) {
      file_.fail(1, "it holds no records");
    }
    Suite suite{.file = file_.name, .declared_scheme = std::nullopt, .cases = {}};
    for (Case& entry : cases_) {
      join_keygen_coins(entry);
      std::optional<Case> rejection = take_rejection(entry);
      suite.cases.push_back(std::move(entry));
      if (rejection) {
        suite.cases.push_back(std::move(*rejection));
      }
    }
    return suite;
  }

 private:
  void read_line(std::string_view line) {
    if (line.empty() || (line.starts_with('[') && line.ends_with(']'))) {
      return;
    }
    const size_t equals = line.find('=');
    if (equals == std::string_view::npos) {
      file_.fail(line_, "expected `name = value`, as in a NIST .rsp file");
    }
    std::string key(trim(line.substr(0, equals)));
    std::ranges::transform(key, key.begin(), [](unsigned char c) { return std::tolower(c); });
    const std::string_view value = trim(line.substr(equals + 1));
    if (key == "count") {
      start_record(fmt::format("count = {:.20}", value));
    } else {
      read_field(key, value);
    }
  }

  void read_field(const std::string& key, std::string_view value) {
    const std::optional<std::string> name = field_for(key);
    if (!name) {
      file_.fail(line_,
                 fmt::format("unknown key '{:.40}': a record has count, seed, d, z, msg, pk, "
                             "sk, ct and ss",
                             key));
    }
    if (value.empty()) {
      file_.fail(line_, fmt::format("{} is empty{}", key,
                                    cases_.empty() ? request_advice : ": the record is truncated"));
    }
    if (!open_ || open_->fields.contains(*name)) {
      start_record(fmt::format("the record at line {}", line_));
    }
    Bytes bytes;
    try {
      bytes = from_hex(value);
    } catch (const UsageError& error) {
      file_.fail(line_, fmt::format("{}: {}", key, error.what()));
    }
    check_size(key, *name, bytes.size());
    open_->fields[*name] = std::move(bytes);
  }

  /// The first record sets the file's fields and their sizes.
  void check_size(const std::string& key, const std::string& name, size_t bytes) const {
    if (name == seed_field && bytes != Drbg::seed_bytes) {
      file_.fail(line_, fmt::format("the seed has {} bytes, not {}", bytes, Drbg::seed_bytes));
    }
    if (cases_.empty()) {
      return;
    }
    const Record& first = cases_.front().fields;
    if (!first.contains(name)) {
      file_.fail(line_, fmt::format("the first record has no {}: it is incomplete", key));
    }
    if (bytes != first.at(name).size()) {
      file_.fail(line_, fmt::format("{} has {} bytes, but {} in the first record: one is truncated",
                                    key, bytes, first.at(name).size()));
    }
  }

  void start_record(std::string label) {
    end_record();
    if (cases_.size() == max_cases) {
      file_.fail(line_, fmt::format("it holds over {} records", max_cases));
    }
    open_ = Case{.label = std::move(label), .fields = {}, .line = line_};
  }

  void end_record() {
    if (!open_) {
      return;
    }
    const Record& fields = open_->fields;
    for (const auto& [name, bytes] : cases_.empty() ? fields : cases_.front().fields) {
      if (!fields.contains(name)) {
        file_.fail(open_->line, fmt::format("the record is truncated: it has no {}",
                                            name == field::encaps_coins ? "msg" : name));
      }
    }
    for (const auto& [given, needed] : companions) {
      if (fields.contains(given) && !fields.contains(needed)) {
        file_.fail(open_->line, fmt::format("the record has {} without {}", given, needed));
      }
    }
    if (std::ranges::none_of(std::array{field::pk, field::sk, field::ct, field::ss},
                             [&](const char* answer) { return fields.contains(answer); })) {
      file_.fail(open_->line, fmt::format("the record has too few fields{}", request_advice));
    }
    cases_.push_back(std::move(*open_));
    open_.reset();
  }

  static void join_keygen_coins(Case& entry) {
    if (auto d = entry.fields.extract("d")) {
      const auto z = entry.fields.extract("z");
      d.mapped().insert(d.mapped().end(), z.mapped().begin(), z.mapped().end());
      entry.fields[field::keygen_coins] = std::move(d.mapped());
    }
  }

  static std::optional<Case> take_rejection(Case& entry) {
    auto ct = entry.fields.extract(rejected_ct);
    if (!ct) {
      return std::nullopt;
    }
    return Case{.label = fmt::format("{} ({})", entry.label, rejected_ct),
                .fields = {{field::sk, entry.fields.at(field::sk)},
                           {field::ct, std::move(ct.mapped())},
                           {field::ss, std::move(entry.fields.extract(rejected_ss).mapped())}},
                .line = entry.line};
  }

  const TextFile& file_;
  size_t line_ = 1;
  std::optional<Case> open_;
  std::vector<Case> cases_;
};

}  // namespace

Suite parse_rsp(const TextFile& file) { return RspParser(file).parse(); }

}  // namespace pqbench
