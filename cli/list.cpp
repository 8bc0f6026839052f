#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "cli/table.hpp"
#include "harness/results/row.hpp"

namespace pqbench::cli {

Exit list(const Arguments& arguments) {
  Request request = make_request(std::nullopt, arguments.flags);
  // The emulator's implementations repeat the GPU's.
  const std::vector<Backend> backends = request.settings.backend
                                            ? std::vector{*request.settings.backend}
                                            : std::vector{Backend::cuda, Backend::cpu};
  const auto on_backends = [&](const Selection& selection, Omitted omitted) {
    std::vector<const Implementation*> chosen;
    for (const Backend backend : backends) {
      std::ranges::copy(select(selection, backend, omitted), std::back_inserter(chosen));
    }
    return chosen;
  };
  Selection& selection = request.selections.front();
  for (const auto& [axis, text] : arguments.flags) {
    if (selection.amounts.contains(axis) || axis == message_axis.name) {
      notice(
          fmt::format("--{} has no effect on list; `sweep --dry-run` shows configurations", axis));
      selection.mentions.erase(axis);
    }
  }
  announce_omissions(request, {on_backends, Omitted::everything});

  std::vector<Json> rows;
  Footnotes footnotes;
  for (const Implementation* implementation : on_backends(selection, Omitted::everything)) {
    Json& row = rows.emplace_back(implementation_fields(*implementation));
    const std::optional<std::string>& note = implementation->oracle().note;
    row["note"] = note && !arguments.json ? Json(footnotes.mark(*note)) : or_null(note);
  }
  if (rows.empty()) {
    throw UsageError("no implementation has this combination of axes");
  }
  if (arguments.json) {
    print(Json(rows).dump(2) + "\n");
  } else {
    drop_own_name(rows);
    print(fmt::format("{}{}{}", format_table(rows), footnotes.text().empty() ? "" : "\n",
                      footnotes.text()));
  }
  return Exit::ok;
}

}  // namespace pqbench::cli
