#include "base/names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>
#include <utility>

namespace pqbench {
namespace {

std::string normalise(std::string_view name) {
  std::string normal;
  for (const unsigned char c : name) {
    if (c == '*' || c == '?' || (std::ispunct(c) == 0 && std::isspace(c) == 0)) {
      normal += static_cast<char>(std::tolower(c));
    }
  }
  return normal;
}

/// Other programs' words for ours. Spelling alone would take `gpu` for `cpu`.
struct Synonyms {
  std::string_view ours;
  std::string_view theirs;  ///< Normalised, with a space on each side of each.
};

constexpr std::array synonyms{
    Synonyms{"cuda", " gpu nvidia device "},
    Synonyms{"cpu", " host ref reference "},
    Synonyms{"emulator", " emulate emulated emulation sim simulator "},
    Synonyms{"device", " gpu cuda "},
    Synonyms{"host", " cpu "},
    Synonyms{"reference", " cpu "},
    Synonyms{"keygen", " keypair genkey generate keygeneration "},
    Synonyms{"encaps", " enc encap encapsulate encapsulation "},
    Synonyms{"decaps", " dec decap decapsulate decapsulation "},
    Synonyms{"pkeenc", " encrypt encryption "},
    Synonyms{"pkedec", " decrypt decryption "},
    Synonyms{"intt", " invntt inversentt nttinverse "},
    Synonyms{"tensor", " tensorcore tensorcores "},
    Synonyms{"shared", " same single fixed "},
    Synonyms{"distinct", " unique different "},
    Synonyms{"scheme", " alg algorithm kem "},
    Synonyms{"op", " operation "},
    Synonyms{"batch", " batchsize items "},
    Synonyms{"block", " threads blocksize "},
    Synonyms{"grid", " blocks gridsize "},
    Synonyms{"sweep", " run bench benchmark "},
    Synonyms{"verify", " check test "},
    Synonyms{"compare", " diff "},
};

bool means(const std::string& typed, std::string_view name) {
  return std::ranges::any_of(synonyms, [&](const Synonyms& entry) {
    return entry.ours == name && entry.theirs.find(" " + typed + " ") != std::string_view::npos;
  });
}

/// Levenshtein's.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t best =
          std::min({row[j] + 1, row[j - 1] + 1, diagonal + (c == b[j - 1] ? 0 : 1)});
      diagonal = std::exchange(row[j], best);
    }
  }
  return row.back();
}

}  // namespace

bool name_matches(std::string_view pattern, std::string_view name) {
  return fnmatch(normalise(pattern).c_str(), normalise(name).c_str(), 0) == 0;
}

std::string unknown_name_message(std::string_view kind, std::string_view typed,
                                 const std::vector<std::string>& known) {
  typed = typed.substr(0, 60);
  const std::string normal = normalise(typed);
  size_t least = std::max<size_t>(2, normal.size() / 3);
  std::vector<std::string> nearest;
  for (const std::string& name : known) {
    const std::string candidate = normalise(name);
    const bool is_part = normal.size() > 2 && candidate.find(normal) != std::string::npos;
    const size_t by_spelling = is_part ? 1 : edit_distance(normal, candidate);
    const size_t distance = means(normal, candidate) ? 0 : by_spelling;
    if (distance < least) {
      least = distance;
      nearest.clear();
    }
    if (distance == least) {
      nearest.push_back(name);
    }
  }
  if (nearest.empty()) {
    return fmt::format("unknown {} '{}'; choose from {}", kind, typed, fmt::join(known, ", "));
  }
  return fmt::format("unknown {} '{}'; did you mean {}?", kind, typed, fmt::join(nearest, " or "));
}

}  // namespace pqbench
