#include "harness/results/merge.hpp"
#include "tests/fuzz/target.hpp"

/// A result file, or after a J a journal.
void pqbench::fuzz::read(const std::string& input) {
  const std::optional<Json> document =
      input.starts_with('J')
          ? parse_journal("input", input.substr(1))
          : std::optional<Json>(std::in_place,
                                parse_document(TextFile::from_bytes("input", input)));
  if (!document) {
    return;
  }
  const Merged merged = merge_parts({{"one", *document}, {"again", *document}}, {});
  require(merged.conflicts.empty(), "a document agrees with itself");
  const Json& rows = merged.document["results"];
  require(rows.empty() || !merged.flaws.empty(), "repeated rows are named");
  require(parse_journal("journal", journal_text(merged.document)).value()["results"] == rows &&
              parse_document({"file", document_text(merged.document)})["results"] == rows,
          "what is written reads back");
}
