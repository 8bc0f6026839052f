#include "kat/files/records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <span>
#include <utility>

#include "kat/files/lines.hpp"
#include "kat/files/sections.hpp"
#include "kat/files/vocabulary.hpp"
#include "kat/sizes.hpp"

namespace pqbench {
namespace {

/// A line of the record that is being read.
struct Entry {
  const Term* term;
  Line line;
  size_t blanks_before = 0;

  [[nodiscard]] bool is_value() const { return term->use == Use::value; }
  [[nodiscard]] bool fills(const Term& other) const {
    return std::string_view(term->field) == other.field;
  }
};

/// A field that has lost its separator must not pass for a title. A commit's hash may stand in one.
bool holds_a_value(std::string_view text) {
  constexpr int least_digits = 64;
  const auto is_digit = [](unsigned char c, int /*unused*/) { return std::isxdigit(c) != 0; };
  return looks_like_bytes(text) ||
         std::search_n(text.begin(), text.end(), least_digits, 0, is_digit) != text.end();
}

bool is_bare_key(std::string_view text) {
  return looks_like_bytes(text) &&
         std::ranges::any_of(all_sizes(Family::kem), [&](const SchemeSizes& sizes) {
           return sizes.checks_keys && text.size() == 2 * sizes.of(field::pk);
         });
}

std::string short_name(const Line& line) { return fmt::format("{:.40}", line.name); }

class RecordReader {
 public:
  explicit RecordReader(const TextFile& file)
      : file_(file), family_(survey(file.text).family), sections_(file, family_) {}

  std::vector<Suite> read() && {
    for_each_line(file_.text, [this](const Line& line) { read_line(line); });
    end_record(open_.size());
    std::vector<Suite> suites = std::move(sections_).finish();
    for (Suite& suite : suites) {
      suite.title = title_;
      suite.layout = bare_key_digits_ > 0 ? Suite::Layout::bare_keys : Suite::Layout::records;
    }
    suites.front().annotations = std::move(annotations_);
    return suites;
  }

 private:
  void read_line(const Line& line) {
    if (line.kind == Line::Kind::blank) {
      ++blanks_;
    } else if (line.kind == Line::Kind::comment) {
      title_ = title_.empty() && !has_begun_ ? line.text.substr(0, longest_title) : title_;
    } else if (bare_key_digits_ > 0 ||
               (!has_begun_ && line.name.empty() && is_bare_key(line.text))) {
      read_bare_key(line);
    } else if (line.kind == Line::Kind::field) {
      read_field(line);
    } else if (line.kind == Line::Kind::heading || scheme_named(line.text) != nullptr) {
      read_heading(line);
    } else if (has_begun_ || holds_a_value(line.text)) {
      file_.fail(line.number, "expected `name = value` or `name: value`");
    }
  }

  /// Go's and Bouncy Castle's lists of encapsulation keys that fail the modulus check.
  void read_bare_key(const Line& line) {
    bare_key_digits_ = has_begun_ ? bare_key_digits_ : line.text.size();
    has_begun_ = true;
    if (line.kind != Line::Kind::other || line.text.size() != bare_key_digits_) {
      file_.fail(line.number,
                 fmt::format("expected a key of {} hex digits, as the first is", bare_key_digits_));
    }
    Line key = line;
    key.name = "ek";
    TextRecord record{.entry = {.label = fmt::format("the key at line {}", line.number),
                                .is_valid = false,
                                .line = line.number}};
    add_value({look_up(key.name, Family::kem), key}, record);
    sections_.add(std::move(record), section_);
  }

  /// What a heading holds is part of every record under it.
  void read_heading(const Line& line) {
    const Term* term = look_up(line.name, family_);
    if (!line.name.empty() && (term == nullptr || term->use == Use::annotation)) {
      ignore(line, term);
      return;
    }
    if (std::ranges::any_of(open_, &Entry::is_value)) {
      end_record(open_.size());
      shared_.clear();
    }
    if (term == nullptr) {
      section_ = {.heading = std::string(line.text.substr(0, longest_title)), .run = section_.run};
      function_ = nullptr;
      interface_ = {};
    } else if (term->use == Use::value || term->use == Use::verdict) {
      std::erase_if(shared_, [&](const Entry& entry) { return entry.fills(*term); });
      shared_.push_back({term, line});
      if (term->use == Use::value) {
        shared_values_[term->field] = decode(line);
      }
    } else {
      apply_settings(std::array{Entry{term, line}});
    }
  }

  void read_field(const Line& line) {
    const Term* term = look_up(line.name, family_);
    if (term == nullptr || term->use == Use::annotation) {
      ignore(line, term);
      return;
    }
    const Entry entry{term, line, std::exchange(blanks_, 0)};
    const bool has_values = std::ranges::any_of(open_, &Entry::is_value);
    if (met_.insert(term).second && !has_values && !entry.is_value() && term->use != Use::verdict &&
        term->use != Use::case_id) {
      openers_.insert(term);
    }
    const auto earlier =
        std::ranges::find_if(open_, [&](const Entry& other) { return other.fills(*term); });
    if (has_values && openers_.contains(term)) {
      end_record(open_.size());
    } else if (earlier != open_.end()) {
      end_record(find_end(earlier - open_.begin(), entry));
    }
    has_begun_ |= entry.is_value();
    open_.push_back(entry);
  }

  void ignore(const Line& line, const Term* term) {
    if (term != nullptr || !looks_like_bytes(line.text)) {
      annotations_.insert(short_name(line));
    } else if (unknown_names_.insert(short_name(line)).second && !first_unknown_) {
      first_unknown_ = line;
    }
  }

  /// How many of the open entries are one record, now that `next` repeats the one at `repeated`.
  /// Blank lines may stand anywhere, so they count only where records can differ in their fields,
  /// and the next record may have begun with a field that this one lacks.
  [[nodiscard]] size_t find_end(size_t repeated, const Entry& next) const {
    const bool has_verdict = std::ranges::any_of(
        open_, [](const Entry& entry) { return entry.term->use == Use::verdict; });
    const bool starts_paragraph =
        std::any_of(open_.begin() + 1, open_.end(),
                    [&](const Entry& entry) { return entry.blanks_before < next.blanks_before; });
    if (!starts_paragraph && (has_verdict || repeated > 0)) {
      for (size_t end = open_.size() - 1; end > repeated; --end) {
        if (open_[end].blanks_before > next.blanks_before) {
          return end;
        }
      }
    }
    return open_.size();
  }

  void end_record(size_t count) {
    const std::span<const Entry> entries = std::span(open_).first(count);
    apply_settings(entries);
    if (std::ranges::any_of(entries, [](const Entry& entry) {
          return entry.is_value() || entry.term->use == Use::verdict ||
                 entry.term->use == Use::count || entry.term->use == Use::case_id;
        })) {
      sections_.add(make_record(entries), section_);
    }
    open_.erase(open_.begin(), open_.begin() + static_cast<ptrdiff_t>(count));
  }

  void apply_settings(std::span<const Entry> entries) {
    // A function narrows a mode, whichever comes first.
    for (const Use use : {Use::count, Use::parameter_set, Use::mode, Use::function}) {
      const auto found =
          std::ranges::find(entries, use, [](const Entry& entry) { return entry.term->use; });
      if (found == entries.end()) {
        continue;
      }
      const std::string_view text = found->line.text;
      if (use == Use::count) {
        section_.run += text == "0" && last_count_ != "0" ? 1 : 0;
        last_count_ = text;
      } else if (use == Use::parameter_set) {
        section_.heading = text.substr(0, longest_title);
        section_.is_binding = true;
      } else {
        function_ = find_function(text, family_);
      }
    }
    for (const Entry& entry : entries) {
      try {
        if (entry.term->use == Use::setting) {
          interface_.set(entry.term->field, entry.line.text);
        }
      } catch (const UsageError& error) {
        file_.fail(entry.line.number, error.what());
      }
    }
  }

  TextRecord make_record(std::span<const Entry> entries) {
    const size_t line = entries.front().line.number;
    TextRecord record{.entry = {.label = fmt::format("the record at line {}", line),
                                .function = function_,
                                .line = line,
                                .interface = interface_},
                      .unknown_names = std::exchange(unknown_names_, {}),
                      .first_unknown = std::exchange(first_unknown_, std::nullopt)};
    for (const Entry& entry : shared_) {
      if (std::ranges::none_of(entries, [&](const Entry& own) { return own.fills(*entry.term); })) {
        add_shared_entry(entry, record);
      }
    }
    for (const Entry& entry : entries) {
      add_entry(entry, record);
    }
    return record;
  }

  /// Each record gets a copy of a heading's value, which would let a small file fill the memory.
  void add_shared_entry(const Entry& entry, TextRecord& record) {
    if (!entry.is_value()) {
      add_entry(entry, record);
      return;
    }
    shared_bytes_ += entry.line.text.size();
    if (shared_bytes_ > TextFile::usual_limit_bytes) {
      file_.fail(record.entry.line,
                 fmt::format("larger than {} MiB, with its headings' values in each record",
                             TextFile::usual_limit_bytes >> 20));
    }
    record.entry.fields[entry.term->field] = shared_values_.at(entry.term->field);
    record.places.push_back({entry.term->field, entry.line});
  }

  void add_entry(const Entry& entry, TextRecord& record) const {
    const Line& line = entry.line;
    if (entry.is_value()) {
      add_value(entry, record);
    } else if (entry.term->use == Use::verdict) {
      record.entry.is_valid = read_verdict(line.text);
      if (!record.entry.is_valid) {
        file_.fail(line.number, fmt::format("{} is '{:.20}', not true, false, pass, fail, valid or "
                                            "invalid",
                                            line.name, line.text));
      }
      record.places.push_back({entry.term->field, line});
    } else if (entry.term->use == Use::count) {
      record.entry.label = fmt::format("count = {:.20}", line.text);
    } else if (entry.term->use == Use::case_id) {
      record.entry.label = fmt::format("tcId {:.20}", line.text);
    }
  }

  void add_value(const Entry& entry, TextRecord& record) const {
    record.entry.fields[entry.term->field] = decode(entry.line);
    record.places.push_back({entry.term->field, entry.line});
  }

  [[nodiscard]] Bytes decode(const Line& line) const {
    try {
      return from_hex(line.text);
    } catch (const UsageError& error) {
      file_.fail(line.number, fmt::format("{}: {}", short_name(line), error.what()));
    }
  }

  static constexpr size_t longest_title = 80;

  const TextFile& file_;
  Family family_;
  Sections sections_;
  std::string_view title_;
  std::set<std::string> annotations_;
  bool has_begun_ = false;  ///< A value has been met, so that loose text is no longer a title.
  size_t bare_key_digits_ = 0;

  Section section_;
  const Function* function_ = nullptr;
  Interface interface_;
  std::string_view last_count_ = "0";
  std::vector<Entry> shared_;
  Record shared_values_;
  size_t shared_bytes_ = 0;

  std::vector<Entry> open_;
  size_t blanks_ = 0;
  std::set<std::string> unknown_names_;
  std::optional<Line> first_unknown_;
  std::set<const Term*> met_;
  std::set<const Term*> openers_;  ///< Those that led a record when first met, as `count` does.
};

}  // namespace

std::vector<Suite> parse_records(const TextFile& file) { return RecordReader(file).read(); }

}  // namespace pqbench
