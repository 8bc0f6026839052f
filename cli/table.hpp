// Tables for people.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/json.hpp"

namespace pqbench::cli {

/// Columns are the first row's keys. One that is null throughout is left out; one that holds
/// numbers or quantities is set flush right.
std::string format_table(const std::vector<Json>& rows);

/// Removes the `implementation` column, unless a row is a plug-in's.
void drop_own_name(std::vector<Json>& rows);

/// Moves the variant axes and the messages' length out of the table where they have one value, to
/// keep it narrow. Gives a line that names them.
std::string take_common_axes(std::vector<Json>& table);

/// Numbers each distinct remark on a table's rows.
class Footnotes {
 public:
  /// "[1]", for the first.
  std::string mark(const std::string& remark);
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::map<std::string, size_t> numbers_;
  std::string text_;
};

/// Three significant figures with an SI prefix: "55.1 M", "4.76 ms".
std::string format_rate(double per_second);
std::string format_time(double ns);

/// A row's name axes and batch, and its launch shape if one was asked for.
std::string describe_row(const Json& row);

/// The rows of a sweep, with the best launch shape of each batch marked and any reasons beneath.
std::string format_results(const Json& rows);

}  // namespace pqbench::cli
