/* OpenSSL's ML-KEM and ML-DSA as a pqbench plug-in. Like pqbench's own operations, each item goes
 * from byte strings to byte strings, so importing the key is part of the time. */
#include <openssl/crypto.h>

#include "operations.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define OPERATION(ours, theirs, name) \
  {.scheme = (ours),                  \
   .op = #name,                       \
   .place = PQBENCH_HOST_BY_ITEM,     \
   .context = (theirs),               \
   .run = run_##name}

#define KEM(ours, theirs) \
  OPERATION(ours, theirs, keygen), OPERATION(ours, theirs, encaps), OPERATION(ours, theirs, decaps)
#define SIGNATURE(ours, theirs) \
  OPERATION(ours, theirs, keygen), OPERATION(ours, theirs, sign), OPERATION(ours, theirs, verify)

static const struct pqbench_implementation implementations[] = {
    KEM("ml-kem-512", "ML-KEM-512"),     KEM("ml-kem-768", "ML-KEM-768"),
    KEM("ml-kem-1024", "ML-KEM-1024"),   SIGNATURE("ml-dsa-44", "ML-DSA-44"),
    SIGNATURE("ml-dsa-65", "ML-DSA-65"), SIGNATURE("ml-dsa-87", "ML-DSA-87")};

const struct pqbench_plugin* pqbench_plugin_info(void) {
  static struct pqbench_plugin plugin = {.abi = PQBENCH_PLUGIN_ABI,
                                         .name = "openssl",
                                         .implementation_count = COUNT_OF(implementations),
                                         .implementations = implementations};
  plugin.version = OpenSSL_version(OPENSSL_VERSION_STRING);
  return &plugin;
}
