// SHA-256 of records 0 to 99 of each scheme's known-answer file: upper-case hex, a blank line
// between records, no header. Source: open-quantum-safe/liboqs, tests/KATs/kem/kats.json ("all"),
// commit 8979276.
#pragma once

#include <array>
#include <string_view>

namespace pqbench {

struct PublishedDigest {
  std::string_view scheme;
  std::string_view sha256;
};

inline constexpr auto published_digests = std::to_array<PublishedDigest>({
    {"ml-kem-512", "74b470e797cbdbd589a31d387d36c72aad5033446ab5159bf4014c24652b1173"},
    {"ml-kem-768", "e5d6911117c708d8342702db222f66bef5ac5b0314fb8bc36eb22a536c9b34fb"},
    {"ml-kem-1024", "81d1ae0468f62154885b6f2a293c0eb48f9339645357a88bbbc186c57ab0ace0"},
    {"kyber-512", "0435224d77cc89bf77b82aa82af254b62f25d24e18c44dcd0aa9473cde97217a"},
    {"kyber-768", "b3a12005fe1ce49f5df510aea6a56bfa4bdc2d3d706afb0361d70dc88188a2a6"},
    {"kyber-1024", "b72b97eb9270d76f2c7a8a0b03022c81c879af9e247abff52405127d77dd3a46"},
});

}  // namespace pqbench
