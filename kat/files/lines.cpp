#include "kat/files/lines.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "kat/files/vocabulary.hpp"
#include "kat/sizes.hpp"

namespace pqbench {
namespace {

Line classify(std::string_view whole, size_t number) {
  std::string_view text = whole;
  std::string_view comment;
  for (const std::string_view mark : comment_marks) {
    if (const size_t start = text.find(mark); start != std::string_view::npos) {
      comment = whole.substr(start + mark.size());
      text = text.substr(0, start);
    }
  }
  const bool has_comment = text.size() < whole.size();
  text = trim(text);
  if (text.empty()) {
    return {has_comment ? Line::Kind::comment : Line::Kind::blank, number, {}, trim(comment)};
  }
  const bool is_heading = text.starts_with(heading_opens) && text.ends_with(heading_closes);
  text = is_heading ? trim(text.substr(1, text.size() - 2)) : text;
  const size_t separator = text.find_first_of(separators);
  if (separator == std::string_view::npos || separator == 0) {
    return {is_heading ? Line::Kind::heading : Line::Kind::other, number, {}, text};
  }
  return {is_heading ? Line::Kind::heading : Line::Kind::field, number,
          trim(text.substr(0, separator)), trim(text.substr(separator + 1))};
}

bool has_size_of_a_scheme(const char* field, std::string_view hex, Family family) {
  return std::ranges::any_of(all_sizes(family), [&](const SchemeSizes& sizes) {
    return 2 * sizes.of(field) == hex.size();
  });
}

struct Counts {
  static constexpr size_t longest_scheme_name = 80;

  size_t known_values = 0;
  size_t unknown_values = 0;
  size_t bare_keys = 0;
  size_t value_bytes = 0;
  size_t prose_bytes = 0;
  bool has_answer = false;
  bool has_known_size = false;
  bool has_kem_name = false;
  bool has_signature_name = false;
  bool has_signature_size = false;
  bool points_to_signatures = false;  ///< Keys alone have no name that tells the family.

  void add_signs_of_signatures(const Line& line) {
    const Term* term = look_up(line.name, Family::signature);
    if (term == nullptr || term->use == Use::parameter_set) {
      points_to_signatures |= line.text.size() <= longest_scheme_name &&
                              scheme_named(line.text, Family::signature) != nullptr;
    } else if (const std::string_view name = term->field;
               std::ranges::count(telling_fields, name) > 0 &&
               has_size_of_a_scheme(term->field, line.text, Family::signature)) {
      has_signature_size = true;
      points_to_signatures |=
          name == field::signature || !has_size_of_a_scheme(term->field, line.text, Family::kem);
    }
  }

  void add(const Line& line) {
    add_signs_of_signatures(line);
    const Term* term = look_up(line.name, Family::kem);
    const bool is_known = term != nullptr && term->use == Use::value;
    const bool is_bytes = looks_like_bytes(line.text);
    (is_known || is_bytes ? value_bytes : prose_bytes) += line.name.size() + line.text.size();
    if (line.name.empty()) {
      bare_keys += is_bytes && has_size_of_a_scheme(field::pk, line.text, Family::kem) ? 1 : 0;
      return;
    }
    (is_known ? known_values : unknown_values) += is_bytes ? 1 : 0;
    const bool signatures_know_it = look_up(line.name, Family::signature) != nullptr;
    has_kem_name |= is_known && !signatures_know_it;
    has_signature_name |= term == nullptr && signatures_know_it && is_bytes;
    if (is_known && !line.text.empty()) {
      const std::string_view name = term->field;
      const bool is_telling = std::ranges::count(telling_fields, name) > 0;
      has_answer |= is_telling || name == field::ss;
      has_known_size |= is_telling && has_size_of_a_scheme(term->field, line.text, Family::kem);
    }
  }
};

}  // namespace

void for_each_line(std::string_view text, const std::function<void(const Line&)>& visit) {
  for (size_t number = 1; !text.empty(); ++number) {
    const size_t end =
        std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; }) - text.begin();
    visit(classify(text.substr(0, end), number));
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
  }
}

Survey survey(std::string_view text) {
  Counts counts;
  for_each_line(text, [&](const Line& line) {
    if (line.kind != Line::Kind::blank && line.kind != Line::Kind::comment) {
      counts.add(line);
    }
  });
  if ((counts.has_signature_name || counts.points_to_signatures) && !counts.has_kem_name) {
    return {.family = Family::signature,
            .has_unknown_values = true,
            .holds_vectors = counts.has_signature_size && counts.value_bytes > counts.prose_bytes};
  }
  const bool has_records = counts.has_answer && counts.known_values > counts.unknown_values &&
                           (counts.unknown_values == 0 || counts.has_known_size);
  return {.has_unknown_values = counts.unknown_values > 0,
          .holds_vectors =
              (has_records || counts.bare_keys > 1) && counts.value_bytes > counts.prose_bytes};
}

}  // namespace pqbench
