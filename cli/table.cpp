#include "cli/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "cli/terminal.hpp"
#include "harness/select/axes.hpp"

namespace pqbench::cli {
namespace {

std::string cell_text(const Json& value) {
  if (value.is_null()) {
    return "-";
  }
  return printable(value.is_string() ? value.get<std::string>() : value.dump());
}

std::string scaled(double value, const std::vector<const char*>& units) {
  size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < units.size(); ++unit) {
    value /= 1000;
  }
  const int decimals = (value < 99.95 ? 1 : 0) + (value < 9.995 ? 1 : 0);
  return fmt::format("{:.{}f} {}", value, decimals, units[unit]);
}

bool is_ours(const Json& row) { return row["implementation"] == Origin{}.name; }

bool has_doubt(const Json& row, const char* doubt) {
  const Json doubts = row.value("doubts", Json::array());
  return std::find(doubts.begin(), doubts.end(), doubt) != doubts.end();
}

/// What rows have in common when they differ only in launch shape.
std::string without_shape(const Json& row) {
  std::string text = is_ours(row) ? "" : cell_text(row["implementation"]) + " ";
  for (const NameAxis& axis : name_axes) {
    text += row[axis.name].is_null() ? "" : cell_text(row[axis.name]) + " ";
  }
  const Json bytes = row.value(message_bytes_field, Json());
  return fmt::format("{}batch {}{}", text, cell_text(row["batch"]),
                     bytes.is_null() ? "" : describe_messages(bytes.get<size_t>()));
}

/// The fastest row of each group that has more than one with a rate.
std::set<const Json*> best_shapes(const Json& rows) {
  std::map<std::string, std::vector<const Json*>> groups;
  for (const Json& row : rows) {
    if (!row["ops_per_s"].is_null() && !has_doubt(row, "past-limit")) {
      groups[without_shape(row)].push_back(&row);
    }
  }
  std::set<const Json*> best;
  for (const auto& [name, group] : groups) {
    if (group.size() > 1) {
      best.insert(std::ranges::max(
          group, {}, [](const Json* row) { return row->at("ops_per_s").get<double>(); }));
    }
  }
  return best;
}

Json result_cells(const Json& row, bool is_best) {
  const auto shown = [&](const char* key, auto format) {
    return row[key].is_null() ? Json() : Json(format(row[key].get<double>()));
  };
  Json cells;
  for (const NameAxis& axis : name_axes) {
    cells[axis.name] = row[axis.name];
  }
  cells["implementation"] = row["implementation"];
  cells[message_bytes_field] = row.value(message_bytes_field, Json());
  cells["batch"] = row["batch"];
  cells["grid"] = row["grid"].is_null() ? row["grid_requested"] : row["grid"];
  cells["block"] = row["block"].is_null() ? row["block_requested"] : row["block"];
  cells["param"] = row.value("param", Json());
  cells["median"] = shown("median_ns", format_time);
  cells["noise"] = shown("noise", [](double percent) { return fmt::format("{:.1f} %", percent); });
  cells["ops/s"] = shown("ops_per_s", format_rate);
  cells["energy/op"] = shown(
      "joules_per_op", [](double joules) { return scaled(1e9 * joules, {"nJ", "uJ", "mJ", "J"}); });
  cells["status"] = cell_text(row["status"]) + (is_best ? " *" : "");
  return cells;
}

std::vector<std::string> remarks_on(const Json& row) {
  if (!row["reason"].is_null()) {
    return {row["reason"].get<std::string>()};
  }
  std::vector<std::string> remarks;
  const auto add_if = [&](bool holds, const std::string& remark) {
    if (holds) {
      remarks.push_back(remark);
    }
  };
  add_if(has_doubt(row, "past-limit"),
         "far past what this GPU's peaks allow, so it cannot be doing all the work");
  add_if(has_doubt(row, "few-samples"),
         "fewer than 10 samples, too few to trust the median or the tail: raise --timeout");
  add_if(has_doubt(row, "few-inputs"),
         "too few inputs to include the signatures that need many attempts, so others may take "
         "longer");
  add_if(has_doubt(row, "throttled"), "the GPU was throttled");
  add_if(has_doubt(row, "unsettled"), "the samples' spread never came within --max-noise");
  add_if(row.value("held", Json()) == false,
         "the call waits for the GPU, so the time includes the host's");
  add_if(row.value("key_check", Json()) == false,
         "it does not make the standard's check of the key, and was given only good keys");
  // A seed or two is what anyone expects. More would take a random generator real time.
  const Json coins = row.value("coins_bytes", Json());
  add_if(!row["ops_per_s"].is_null() && coins.is_number() && coins > 256,
         "each item's random coins, over 256 bytes, are an input: generating them is not timed");
  return remarks;
}

}  // namespace

std::string format_table(const std::vector<Json>& rows) {
  if (rows.empty()) {
    return "";
  }
  std::vector<std::string> lines(rows.size() + 1);
  for (const auto& [key, first] : rows.front().items()) {
    std::vector<std::string> column{key};
    bool has_values = false;
    bool is_numeric = true;
    for (const Json& row : rows) {
      const std::string& text = column.emplace_back(cell_text(row[key]));
      has_values |= !row[key].is_null();
      is_numeric &= row[key].is_null() || text == "auto" ||
                    (text.find_first_of("0123456789") == 0 && text.find('-') == std::string::npos);
    }
    const size_t width = std::ranges::max(column, {}, &std::string::size).size();
    for (size_t i = 0; has_values && i < lines.size(); ++i) {
      lines[i] += is_numeric ? fmt::format("{:>{}}  ", column[i], width)
                             : fmt::format("{:<{}}  ", column[i], width);
    }
  }
  std::string table;
  for (const std::string& line : lines) {
    table += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return table;
}

std::string take_common_axes(std::vector<Json>& table) {
  std::vector<const char*> axes;
  std::ranges::transform(std::span(name_axes).subspan(first_variant_axis), std::back_inserter(axes),
                         &NameAxis::name);
  axes.push_back(message_bytes_field);
  std::string common;
  for (const char* axis : axes) {
    std::set<std::string> values;
    for (const Json& cells : table) {
      if (!cells[axis].is_null()) {
        values.insert(cell_text(cells[axis]));
      }
    }
    if (values.size() == 1) {
      common += fmt::format("{} {}={}", common.empty() ? "Where they apply:" : ",", axis,
                            *values.begin());
      for (Json& cells : table) {
        cells.erase(axis);
      }
    }
  }
  return common.empty() ? common : common + "\n";
}

void drop_own_name(std::vector<Json>& rows) {
  if (std::ranges::all_of(rows, is_ours)) {
    std::ranges::for_each(rows, [](Json& row) { row.erase("implementation"); });
  }
}

std::string Footnotes::mark(const std::string& remark) {
  const auto [entry, is_new] = numbers_.emplace(remark, numbers_.size() + 1);
  std::string mark = fmt::format("[{}]", entry->second);
  text_ += is_new ? fmt::format("{} {}\n", mark, printable(remark)) : "";
  return mark;
}

std::string format_rate(double per_second) { return scaled(per_second, {" ", "k", "M", "G", "T"}); }

std::string format_time(double ns) { return scaled(ns, {"ns", "us", "ms", " s"}); }

std::string describe_row(const Json& row) {
  std::string text = without_shape(row);
  for (const std::string axis : {"grid", "block"}) {
    const Json& requested = row[axis + "_requested"];
    if (!requested.is_null() && requested != "auto") {
      text += fmt::format(" {} {}", axis, cell_text(requested));
    }
  }
  const Json parameters = row.value("param", Json());
  return parameters.is_null() ? text : text + " " + cell_text(parameters);
}

std::string format_results(const Json& rows) {
  const std::set<const Json*> best = best_shapes(rows);
  std::vector<Json> table;
  Footnotes footnotes;
  for (const Json& row : rows) {
    Json& cells = table.emplace_back(result_cells(row, best.contains(&row)));
    for (const std::string& remark : remarks_on(row)) {
      cells["status"] = cell_text(cells["status"]) + " " + footnotes.mark(remark);
    }
  }
  drop_own_name(table);
  std::string notes = take_common_axes(table);
  notes += best.empty() ? "" : "* the best launch shape\n";
  notes += footnotes.text();
  return format_table(table) + (notes.empty() ? "" : "\n" + notes);
}

}  // namespace pqbench::cli
