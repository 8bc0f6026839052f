#include "harness/results/merge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "harness/measure/sweep.hpp"
#include "harness/results/result_file.hpp"

namespace pqbench::cli {

Exit merge(const Arguments& arguments) {
  std::vector<Part> parts;
  parts.reserve(arguments.files.size());
  for (const std::string& path : arguments.files) {
    parts.push_back({path, read_document(path)});
  }
  const Merged merged = merge_parts(std::move(parts), arguments.argv);
  std::ranges::for_each(merged.conflicts, notice);
  std::ranges::for_each(merged.flaws, notice);
  if (!merged.conflicts.empty()) {
    throw UsageError("nothing was written: one file cannot describe these runs");
  }
  if (!merged.flaws.empty() && !arguments.lenient) {
    throw UsageError("nothing was written; --lenient joins what there is");
  }

  const std::string& path = *arguments.output;
  if (path == "-") {
    fmt::print("{}", document_text(merged.document));
  } else {
    write_result_file(path, arguments.force ? IfExists::overwrite : IfExists::refuse,
                      merged.document);
  }
  const Tally tally(merged.document["results"]);
  notice(fmt::format("{} from {} files{}", tally.summary(), arguments.files.size(),
                     path == "-" ? "" : "; wrote " + path));
  return tally.exit_code(/*completed=*/true);
}

}  // namespace pqbench::cli
