#include "base/json_file.hpp"

#include <fmt/format.h>

#include <optional>
#include <set>
#include <sstream>

namespace pqbench {
namespace {

/// For the two slips with commas that the parser's words hide. It has read `position` characters.
const char* comma_hint(std::string_view text, size_t position) {
  const size_t comma = text.substr(0, position).rfind(',');
  if (comma == std::string_view::npos || comma == 0) {
    return "";
  }
  const std::string_view since = trim(text.substr(comma + 1, position - comma - 1));
  if (since == "}" || since == "]") {
    return "; remove the trailing comma";
  }
  const auto are_digits = [](std::string_view part) {
    return part.find_first_not_of("0123456789") == std::string_view::npos;
  };
  const bool is_in_number = comma + 4 <= text.size() && position <= comma + 4 &&
                            are_digits(text.substr(comma - 1, 1)) &&
                            are_digits(text.substr(comma + 1, 3));
  return is_in_number ? "; leave out the thousands separator ','" : "";
}

/// A pass over the text that knows where it is, as the parser's own does not. It refuses what the
/// parser would accept too readily, and can stop at a chosen value to blame it.
class Scanner final : public Json::json_sax_t {
 public:
  struct Blame {
    size_t values_before;
    std::string_view cause;
  };

  explicit Scanner(const TextFile& file, std::optional<Blame> blame = std::nullopt)
      : file_(file), stream_(file.text), blame_(blame) {}

  void scan() {
    Json::sax_parse(stream_, this, Json::input_format_t::json, /*strict=*/true,
                    /*ignore_comments=*/true);
  }

  bool null() override { return meet_value(); }
  bool boolean(bool /*value*/) override { return meet_value(); }
  bool number_integer(number_integer_t /*value*/) override { return meet_value(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return meet_value(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override {
    return meet_value();
  }
  bool string(string_t& /*value*/) override { return meet_value(); }
  bool binary(binary_t& /*value*/) override { return meet_value(); }
  bool start_object(size_t /*size*/) override { return open(); }
  bool start_array(size_t /*size*/) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    fail_if_blamed();
    if (!open_keys_.back().insert(name).second) {
      fail(fmt::format("the key \"{:.60}\" is given twice", name));
    }
    if (open_keys_.back().size() > JsonFile::max_keys) {
      fail(fmt::format("an object has over {} keys", JsonFile::max_keys));
    }
    return true;
  }

  bool parse_error(size_t position, const std::string& /*token*/,
                   const Json::exception& error) override {
    // The library's message starts with its own code and position, and may end in a whole token.
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find(cause.find(": ") == std::string_view::npos ? "] " : ": ") + 2);
    fail(fmt::format("not valid JSON: {:.200}{}", cause.substr(0, cause.find("; last read")),
                     comma_hint(file_.text, position)));
  }

 private:
  bool meet_value() {
    fail_if_blamed();
    ++values_;
    return true;
  }

  bool open() {
    open_keys_.emplace_back();
    if (open_keys_.size() > JsonFile::max_nesting) {
      fail(fmt::format("nested over {} levels deep", JsonFile::max_nesting));
    }
    return meet_value();
  }

  bool close() {
    open_keys_.pop_back();
    return true;
  }

  void fail_if_blamed() {
    if (blame_ && blame_->values_before == values_) {
      fail(blame_->cause);
    }
  }

  /// At the last character read, which after a number is the one that ends it.
  [[noreturn]] void fail(std::string_view cause) {
    const std::streamoff read = stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    file_.fail(file_.line_at(std::max<std::streamoff>(read, 1) - 1), cause);
  }

  const TextFile& file_;
  std::istringstream stream_;
  std::optional<Blame> blame_;
  size_t values_ = 0;
  std::vector<std::set<std::string>> open_keys_;
};

/// Counts values in the text's order, up to `wanted`. False if that is not within `value`.
bool count_values_before(const Json& wanted, const Json& value, size_t& count) {
  if (&value == &wanted) {
    return true;
  }
  ++count;
  return value.is_structured() && std::any_of(value.begin(), value.end(), [&](const Json& part) {
           return count_values_before(wanted, part, count);
         });
}

}  // namespace

JsonFile::JsonFile(TextFile source) : source_(std::move(source)) {
  Scanner(source_).scan();
  root_ = Json::parse(source_.text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
}

void JsonFile::fail(const Json& value, std::string_view cause) const {
  if (size_t before = 0; count_values_before(value, root_, before)) {
    Scanner(source_, Scanner::Blame{before, cause}).scan();
  }
  throw std::logic_error("a value that is not in " + name() + " was blamed");
}

const Json& JsonFile::member(const Json& object, const char* key, Json::value_t type) const {
  if (!object.contains(key)) {
    fail(object, fmt::format("\"{}\" is missing", key));
  }
  if (object[key].type() != type) {
    const bool is_whole = type == Json::value_t::number_unsigned;
    fail(object[key],
         fmt::format("\"{}\" must be a {}", key,
                     is_whole ? "whole number" : fmt::format("JSON {}", Json(type).type_name())));
  }
  return object[key];
}

}  // namespace pqbench
