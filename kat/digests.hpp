// SHA-256 of records 0 to 99 of each scheme's known-answer file: upper-case hex, a blank line
// between records, no header. Saber's are computed from the files under KAT/ in
// KULeuven-COSIC/SABER, commit f7f39e4. The rest are from open-quantum-safe/liboqs,
// tests/KATs/kem/kats.json and tests/KATs/sig/kats.json ("all"), commit 8979276.
//
// LAC's submitted files could not be found. Its digests are of whole files that NIST's generator
// wrote with the authors' round-2 code (post-quantum/nistpqc-public, commit e0a4ac1).
#pragma once

#include <array>
#include <string_view>

namespace pqbench {

struct PublishedDigest {
  std::string_view scheme;
  std::string_view sha256;
  /// If set, the digest is of a whole file: this header, and a blank line after every record.
  std::string_view header{};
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
    {"ntruhps2048509", "d204a151fd8d10e0f6fe484d55362d779fbcb468ac5ae2cd18409b1fd76b4641"},
    {"ntruhps2048677", "3489450d349454bf4914f7947a33ebc6bc5e16d15d19da6820a8168e125a1084"},
    {"ntruhps4096821", "143f43534b9705f6485b4a3f1cefda3283f12550e88e294c743b72a9f7d3fcba"},
    {"ntruhrss701", "684d7e77641399b136fbb4b9261bdca6e83887453a0565e2aef3540821138ada"},
    {"lac-128", "6b216842bac3f1a91a3d68df8040b95abaf857ffca67b437f552b3d76bfbfaec", "# LAC128"},
    {"lac-192", "796d12cfa8d889b316ad6241b15763592848bedd1e13c3b2eab94158e0677f17", "# LAC192"},
    {"lac-256", "7c6045905a2c14214f62355257c21f7c4f1c74fe906799b3c2c86df545c37748", "# LAC256"},
    {"ml-dsa-44", "54322d25c05b96941aec73eb3ee27a975d38a34bfb53ef4cb9fd4a8e9cab554c"},
    {"ml-dsa-65", "47e1ca6d4a45e9853e381954cf97206eca22993deade3cade45bd9d9457c93f9"},
    {"ml-dsa-87", "12382114979d5b64436aebfe6db02d61c07859429233105e936752cb77cc585a"},
});

}  // namespace pqbench
