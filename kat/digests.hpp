// SHA-256 of records 0 to 99 of each scheme's known-answer file: upper-case hex, a blank line
// between records, no header. Saber's are computed from the files under KAT/ in
// KULeuven-COSIC/SABER, commit f7f39e4. The rest are from open-quantum-safe/liboqs,
// tests/KATs/kem/kats.json ("all"), commit 8979276.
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
    {"lightsaber", "cada342810f6a9c3458946c1e9a597de2cd24d2917b1a9470134dfc69203bd3f"},
    {"saber", "fd4245143bb26dc0f5b5fa1dc291b1cd5db24f66d2001c28e6d1b35a5ae90067"},
    {"firesaber", "6e4d64ff9e509606e893fef8ad3b23b79937b7fd1f6de475e6ae81325d440e92"},
    {"efrodokem-640-shake", "f8740e86aaa39773c435b7e8059f067b066b7393899e5c5e2a4ed778b45ed6a9"},
    {"efrodokem-640-aes", "a88a05614f49b24b77f79fbf1c776fc2ebc7bd402e9e31e1276e169ff97ceec2"},
    {"efrodokem-976-shake", "f737ac3f0fb09898b0f2c026581ecce1e15bd277e5b00fe1ecee7f334fa98b26"},
    {"efrodokem-976-aes", "b793bf980f0c44dfd5721d95f432d5addbeaa92913c97b0087310d2581567ee4"},
    {"efrodokem-1344-shake", "c591a6703793843fd900b5395e658ce2bfa22cae1c8333f3281a0bf06af59c94"},
    {"efrodokem-1344-aes", "f9e9bcea7328c0bd66f60e152373809f5284538d8223c48ed37bf4c34d6c3e8d"},
    {"frodokem-640-shake", "fa106539a52e6471e53fcebf4d1405dc57c37abd55673d9de169cb7af56ba993"},
    {"frodokem-640-aes", "4be710122f3e086e3c74e05e10e1bffa216b96b8cc827ecadf75bd9ed12a613b"},
    {"frodokem-976-shake", "57a952206ee7058482b5490b8f18c5e6ac43d6ffc416639e4dcf8926f1f8ed9c"},
    {"frodokem-976-aes", "6b3a1dd645c74095dc79dcde524bf5596c761ae1f2dbefdf3a1df55700461107"},
    {"frodokem-1344-shake", "68f8cc3c39c631a0b8652c6071d49aebb6cb7ec1b49ee94b24270a4b8c3e0033"},
    {"frodokem-1344-aes", "fddacddcae214d7c578ca311abe692bd0e6234fbf45fe9bcd5aa9867a7eebd5b"},
});

}  // namespace pqbench
