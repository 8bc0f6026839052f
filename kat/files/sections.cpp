#include "kat/files/sections.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pqbench {
namespace {

using Place = TextRecord::Place;

constexpr const char* request_advice =
    ", as in a request (.req) file, which holds no answers: give the .rsp file";

/// A record that has the first must have the second.
constexpr std::array companions{std::pair{file_field::d, file_field::z},
                                std::pair{file_field::z, file_field::d},
                                std::pair{file_field::rejected_ct, file_field::rejected_ss},
                                std::pair{file_field::rejected_ss, file_field::rejected_ct}};

bool has_any_length(std::string_view name) {
  return name == field::message || name == field::context;
}

/// The first of `wanted` that `given` lacks, or null.
const Place* find_lacking(const std::vector<Place>& given, const std::vector<Place>& wanted) {
  const auto found = std::ranges::find_if(wanted, [&](const Place& place) {
    return std::ranges::find(given, place.field, &Place::field) == given.end();
  });
  return found == wanted.end() ? nullptr : &*found;
}

std::string truncated(std::string_view name) {
  return fmt::format("the record is truncated: it has no {:.40}", name);
}

/// Whether a value under an unknown name could be an answer that the record otherwise lacks.
bool lacks_an_answer(const Case& entry, Family family) {
  const bool has_keys = entry.has(field::pk) && entry.has(field::sk);
  if (family == Family::signature) {
    return !entry.has_signature() && (entry.has_message() || !has_keys);
  }
  return entry.has(field::ct) != entry.has(field::ss) || (!entry.has(field::ct) && !has_keys);
}

/// A cut changes one length. Another scheme changes them all.
bool differs_throughout(const Case& entry, const std::map<std::string_view, size_t>& lengths) {
  size_t differences = 0;
  for (const char* name : telling_fields) {
    if (entry.has(name) && lengths.contains(name)) {
      if (entry.fields.at(name).size() == lengths.at(name)) {
        return false;
      }
      ++differences;
    }
  }
  return differences > 1;
}

/// The ciphertext to reject is a case of its own, with the record's key or what gives it.
std::optional<Case> take_rejection(Case& entry) {
  auto ct = entry.fields.extract(file_field::rejected_ct);
  if (!ct) {
    return std::nullopt;
  }
  Case rejection{
      .label = fmt::format("{} ({})", entry.label, file_field::rejected_ct),
      .fields = {{field::ct, std::move(ct.mapped())},
                 {field::ss, std::move(entry.fields.extract(file_field::rejected_ss).mapped())}},
      .function = find_function("decapsulation", Family::kem),
      .line = entry.line};
  if (entry.has(field::sk) &&
      (entry.fields.at(field::sk).size() != digest_bytes || !entry.has_key_seed())) {
    rejection.fields[field::sk] = entry.fields.at(field::sk);
    return rejection;
  }
  for (const char* name :
       {file_field::seed, file_field::coins, file_field::d, file_field::z, field::keygen_coins}) {
    if (entry.has(name)) {
      rejection.fields[name] = entry.fields.at(name);
    }
  }
  return rejection;
}

}  // namespace

void Sections::add(TextRecord record, const Section& section) {
  Case& entry = record.entry;
  if (++records_ > max_cases) {
    file_.fail(entry.line, fmt::format("it holds over {} records", max_cases));
  }
  check_whole(record);
  Group& group = group_for(entry, section);
  cut_short_.reset();
  if (!entry.expects_refusal() && entry.function == nullptr) {
    check_fields(record, group);
  }
  if (!entry.may_test_length()) {
    check_lengths(record, group);
  }
  Suite& suite = group.suite;
  for (const auto& [field, line] : record.places) {
    suite.spellings.emplace(field, line.name.substr(0, 40));
  }
  suite.unknown_fields.merge(record.unknown_names);
  std::optional<Case> rejection = take_rejection(entry);
  suite.cases.push_back(std::move(entry));
  if (rejection) {
    suite.cases.push_back(std::move(*rejection));
  }
}

std::vector<Suite> Sections::finish() && {
  if (groups_.empty()) {
    file_.fail(1, "it holds no records");
  }
  if (cut_short_) {
    file_.fail(cut_short_->first, truncated(cut_short_->second));
  }
  std::vector<Suite> suites;
  suites.reserve(groups_.size());
  for (Group& group : groups_) {
    suites.push_back(std::move(group.suite));
  }
  return suites;
}

/// The checks that need no other record.
void Sections::check_whole(const TextRecord& record) const {
  const Case& entry = record.entry;
  const bool is_first = groups_.empty();
  for (const auto& [field, line] : record.places) {
    if (line.text.empty() && !has_any_length(field) && !entry.expects_refusal()) {
      file_.fail(line.number, fmt::format("{:.40} is empty{}", line.name,
                                          is_first ? request_advice : ": the record is truncated"));
    }
  }
  if (record.first_unknown && !entry.may_test_length() && lacks_an_answer(entry, family_)) {
    file_.fail(record.first_unknown->number,
               fmt::format("unknown key '{:.40}', in a record that lacks an answer: name it pk, "
                           "sk, {} if it is one",
                           record.first_unknown->name,
                           family_ == Family::kem ? "ct or ss" : "signature or sm"));
  }
  if (const auto missing = entry.find_missing()) {
    file_.fail(entry.line, truncated(*missing));
  }
  for (const auto& [given, needed] : companions) {
    if (entry.has(given) && !entry.has(needed)) {
      file_.fail(entry.line, fmt::format("the record has {} without {}", given, needed));
    }
  }
  if (entry.has(file_field::rejected_ct) && !entry.has(field::sk) && !entry.has_key_seed()) {
    file_.fail(entry.line, fmt::format("the record has {} without sk", file_field::rejected_ct));
  }
  const auto has = [&](const char* name) { return entry.has(name); };
  if (!entry.is_valid && !has(field::ss) && !entry.has_signature() &&
      std::ranges::none_of(telling_fields, has)) {
    file_.fail(entry.line, fmt::format("the record has too few fields{}",
                                       is_first ? request_advice : ": it is truncated"));
  }
}

/// A record with the sizes of no scheme joins the one before it, and is then found to differ.
Sections::Group& Sections::group_for(const Case& entry, Section section) {
  const SchemeSizes* named = scheme_named(section.heading, family_);
  section.heading = named != nullptr ? named->scheme : section.heading;
  const bool is_declared = section.is_binding && named != nullptr;
  const SchemeSizes* sizes = is_declared ? named : scheme_sized(entry, family_);
  // A key that is wrong on purpose may have the length of another scheme's.
  const bool is_telling =
      sizes != nullptr &&
      (entry.is_key_check() ? sizes->checks_keys
                            : entry.has(field::pk) && entry.has(field::signature));
  if (!is_declared && entry.expects_refusal() && (named != nullptr || !is_telling)) {
    sizes = nullptr;
  }
  const auto latest = latest_.find(section);
  size_t index = groups_.size();
  if (const auto found = sized_.find({section, sizes}); found != sized_.end()) {
    index = found->second;
  } else if (latest != latest_.end()) {
    const Group& group = groups_[latest->second];
    if ((sizes == nullptr || group.sizes == nullptr) &&
        (entry.may_test_length() || !differs_throughout(entry, group.lengths))) {
      index = latest->second;
    }
  }
  if (index == groups_.size()) {
    groups_.push_back(
        {.suite = {.file = file_.name,
                   .family = family_,
                   .declared_scheme = is_declared ? std::optional(named->scheme) : std::nullopt,
                   .heading = section.heading}});
  }
  latest_[section] = index;
  if (sizes != nullptr) {
    groups_[index].sizes = sizes;
    sized_[{section, sizes}] = index;
  }
  return groups_[index];
}

/// Lost lines leave some of a record's fields. Other fields altogether are another kind of test.
void Sections::check_fields(const TextRecord& record, Group& group) {
  const Places& fields = record.places;
  const Place* lacking = find_lacking(fields, group.model);
  const Place* extra = find_lacking(group.model, fields);
  if (group.model.empty()) {
    if (fields.size() < last_fields_.size() &&
        std::ranges::equal(fields, std::span(last_fields_).first(fields.size()), {}, &Place::field,
                           &Place::field)) {
      cut_short_ = {record.entry.line, last_fields_[fields.size()].line.name};
    }
  } else if (lacking != nullptr && extra == nullptr) {
    file_.fail(record.entry.line, truncated(lacking->line.name));
  } else if (lacking == nullptr && extra != nullptr) {
    file_.fail(extra->line.number,
               fmt::format("the record before has no {:.40}: it is incomplete", extra->line.name));
  }
  group.model = last_fields_ = fields;
}

void Sections::check_signed_message(const Case& entry, const Line& line, const Group& group) const {
  for (const WrongLength& wrong : find_wrong_lengths(*group.sizes, entry, false)) {
    if (wrong.field == file_field::signed_message) {
      file_.fail(line.number, wrong.message + " with this message: one is truncated");
    }
  }
}

void Sections::check_lengths(const TextRecord& record, Group& group) const {
  for (const auto& [field, line] : record.places) {
    const auto value = record.entry.fields.find(std::string(field));
    if (value == record.entry.fields.end() || has_any_length(field)) {
      continue;
    }
    // The signatures of some other schemes differ in length.
    const bool may_differ = group.sizes == nullptr &&
                            (field == field::signature || field == file_field::signed_message);
    if (field == file_field::signed_message && !may_differ) {
      check_signed_message(record.entry, line, group);
      continue;
    }
    const size_t bytes = value->second.size();
    if (const size_t first = group.lengths.emplace(field, bytes).first->second;
        first != bytes && !may_differ) {
      file_.fail(line.number,
                 fmt::format("{:.40} has {} bytes, but {} in the first record: one is truncated",
                             line.name, bytes, first));
    }
  }
}

}  // namespace pqbench
