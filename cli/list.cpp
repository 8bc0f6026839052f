#include <fmt/format.h>

#include "base/errors.hpp"
#include "cli/commands.hpp"
#include "cli/table.hpp"
#include "harness/results/row.hpp"

namespace pqbench::cli {

Exit list(const Arguments& arguments) {
  const Request request = make_request(std::nullopt, arguments.flags);
  // The emulator's implementations repeat the GPU's.
  const std::vector<Backend> backends = request.settings.backend
                                            ? std::vector{*request.settings.backend}
                                            : std::vector{Backend::cuda, Backend::cpu};
  std::vector<Json> rows;
  Footnotes footnotes;
  for (const Backend backend : backends) {
    const Selection& selection = request.selections.front();
    for (const Implementation* implementation : select(selection, backend, Omitted::everything)) {
      Json& row = rows.emplace_back(implementation_fields(*implementation));
      const std::optional<std::string>& note = implementation->oracle().note;
      row["note"] = note && !arguments.json ? Json(footnotes.mark(*note)) : or_null(note);
    }
  }
  if (rows.empty()) {
    throw UsageError("no implementation has this combination of axes");
  }
  if (arguments.json) {
    fmt::print("{}\n", Json(rows).dump(2));
  } else {
    drop_own_name(rows);
    fmt::print("{}{}{}", format_table(rows), footnotes.text().empty() ? "" : "\n",
               footnotes.text());
  }
  return Exit::ok;
}

}  // namespace pqbench::cli
