// Sorting text records into suites, and holding each record to its neighbours, which is how a cut
// or a lost line shows.
#pragma once

#include <compare>

#include "base/text.hpp"
#include "kat/files/lines.hpp"
#include "kat/sizes.hpp"

namespace pqbench {

/// A record, with what is needed to blame one of its lines.
struct TextRecord {
  struct Place {
    std::string_view field;
    Line line;
  };

  Case entry;
  std::vector<Place> places{};  ///< Of its values and its verdict, in the file's order.
  std::set<std::string> unknown_names{};
  std::optional<Line> first_unknown{};
};

/// Where in a file a record stands.
struct Section {
  std::string heading{};
  bool is_binding = false;  ///< The heading is a `parameterSet`.
  size_t run = 0;           ///< How often `count` has started again, as where files were joined.

  auto operator<=>(const Section&) const = default;
};

class Sections {
 public:
  Sections(const TextFile& file, Family family) : file_(file), family_(family) {}

  void add(TextRecord record, const Section& section);
  std::vector<Suite> finish() &&;

 private:
  using Places = std::vector<TextRecord::Place>;

  /// The records of one section that have the sizes of one scheme.
  struct Group {
    Suite suite;
    const SchemeSizes* sizes = nullptr;
    Places model{};                                ///< The fields that a record should have.
    std::map<std::string_view, size_t> lengths{};  ///< Of each field, when it was first met.
  };

  void check_whole(const TextRecord& record) const;
  Group& group_for(const Case& entry, Section section);
  void check_fields(const TextRecord& record, Group& group);
  void check_signed_message(const Case& entry, const Line& line, const Group& group) const;
  void check_lengths(const TextRecord& record, Group& group) const;

  const TextFile& file_;
  Family family_;
  size_t records_ = 0;
  std::vector<Group> groups_;
  std::map<Section, size_t> latest_;
  std::map<std::pair<Section, const SchemeSizes*>, size_t> sized_;
  Places last_fields_;
  /// Set while the last record is the first of its suite, and stops short of the one before it.
  std::optional<std::pair<size_t, std::string_view>> cut_short_;
};

}  // namespace pqbench
