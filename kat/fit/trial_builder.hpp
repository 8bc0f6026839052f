// What making a trial takes in any family: gathering its buffers, and noting where each came from.
#pragma once

#include "kat/fit/trial.hpp"
#include "kat/sizes.hpp"

namespace pqbench {

class TrialBuilder {
 protected:
  /// A case that the host decides still counts only where one of `host_ops` is selected.
  TrialBuilder(Case entry, const Reading& reading, std::set<std::string> (*host_ops)(const Case&))
      : entry(std::move(entry)),
        reading(reading),
        sizes(sizes_of(reading.scheme)),
        host_ops_(host_ops) {}

  [[nodiscard]] bool has(const std::string& name) const { return trial.record.contains(name); }

  void leave_undecided(const char* why);
  void decide_on_host(std::string failure);

  /// If so, the host has decided the case.
  bool has_wrong_length();

  /// A file may say the same in two ways, which must then agree.
  void give(const std::string& name, ByteView value, const std::string& origin);

  /// Where the case has a seed for NIST's generator.
  void draw_coins();

  /// Takes a key from those that the reference made of the case's coins.
  void derive_key(const std::string& name, const Record& keys);

  Case entry;
  const Reading& reading;
  const SchemeSizes& sizes;
  Trial trial;

 private:
  std::set<std::string> (*host_ops_)(const Case&);
};

Trial make_kem_trial(const Case& entry, const Reading& reading);
Trial make_signature_trial(const Case& entry, const Reading& reading);

}  // namespace pqbench
