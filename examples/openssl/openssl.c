/* OpenSSL's ML-KEM as a pqbench plug-in. Like pqbench's own operations, each item goes from byte
 * strings to byte strings, so importing the key, which expands its matrix, is part of the time. */
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <pqbench/plugin.h>
#include <stdbool.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static OSSL_LIB_CTX* library;

/* By default OpenSSL tries out each private key that it imports. FIPS 203 asks for no such test,
 * and it would cost more than the decapsulation. */
static void open_library(void) {
  OSSL_PARAM options[] = {OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_ML_KEM_IMPORT_PCT_TYPE, "none", 4),
                          OSSL_PARAM_END};
  library = OSSL_LIB_CTX_new();
  OSSL_PROVIDER_load_ex(library, "default", options);
}

static EVP_PKEY_CTX* context_for(const char* algorithm) {
  static CRYPTO_ONCE once = CRYPTO_ONCE_STATIC_INIT;
  CRYPTO_THREAD_run_once(&once, open_library);
  return EVP_PKEY_CTX_new_from_name(library, algorithm, NULL);
}

static int verdict(bool succeeded, const char** reason) {
  if (!succeeded) {
    *reason = ERR_reason_error_string(ERR_get_error());
  }
  return succeeded ? PQBENCH_OK : PQBENCH_FAILED;
}

/* A context that holds the key, or NULL if the key fails the standard's checks. */
static EVP_PKEY_CTX* import_key(const char* algorithm, const char* part, int selection,
                                const struct pqbench_buffer* bytes) {
  OSSL_PARAM fields[] = {OSSL_PARAM_octet_string(part, bytes->data, bytes->bytes), OSSL_PARAM_END};
  EVP_PKEY_CTX* importer = context_for(algorithm);
  EVP_PKEY* key = NULL;
  const bool imported = EVP_PKEY_fromdata_init(importer) == 1 &&
                        EVP_PKEY_fromdata(importer, &key, selection, fields) == 1;
  EVP_PKEY_CTX* context = imported ? EVP_PKEY_CTX_new_from_pkey(library, key, NULL) : NULL;
  EVP_PKEY_free(key);
  EVP_PKEY_CTX_free(importer);
  return context;
}

static bool export_key(const EVP_PKEY* key, const char* part, const struct pqbench_buffer* bytes) {
  return EVP_PKEY_get_octet_string_param(key, part, bytes->data, bytes->bytes, NULL) == 1;
}

static int keygen(const void* algorithm, const struct pqbench_batch* item, const char** reason) {
  const struct pqbench_buffer* coins = &item->inputs[0];
  OSSL_PARAM seed[] = {
      OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ML_KEM_SEED, coins->data, coins->bytes),
      OSSL_PARAM_END};
  EVP_PKEY_CTX* context = context_for(algorithm);
  EVP_PKEY* key = NULL;
  const bool succeeded = EVP_PKEY_keygen_init(context) == 1 &&
                         EVP_PKEY_CTX_set_params(context, seed) == 1 &&
                         EVP_PKEY_generate(context, &key) == 1 &&
                         export_key(key, OSSL_PKEY_PARAM_PUB_KEY, &item->outputs[0]) &&
                         export_key(key, OSSL_PKEY_PARAM_PRIV_KEY, &item->outputs[1]);
  EVP_PKEY_free(key);
  EVP_PKEY_CTX_free(context);
  return verdict(succeeded, reason);
}

static int encaps(const void* algorithm, const struct pqbench_batch* item, const char** reason) {
  const struct pqbench_buffer* coins = &item->inputs[1];
  struct pqbench_buffer ct = item->outputs[0];
  struct pqbench_buffer ss = item->outputs[1];
  uint8_t* refused = item->outputs[2].data;

  EVP_PKEY_CTX* context =
      import_key(algorithm, OSSL_PKEY_PARAM_PUB_KEY, EVP_PKEY_PUBLIC_KEY, &item->inputs[0]);
  *refused = context == NULL;
  if (*refused) {
    ERR_clear_error();
    memset(ct.data, 0, ct.bytes);
    memset(ss.data, 0, ss.bytes);
    return PQBENCH_OK;
  }
  OSSL_PARAM message[] = {OSSL_PARAM_octet_string(OSSL_KEM_PARAM_IKME, coins->data, coins->bytes),
                          OSSL_PARAM_END};
  const bool succeeded = EVP_PKEY_encapsulate_init(context, message) == 1 &&
                         EVP_PKEY_encapsulate(context, ct.data, &ct.bytes, ss.data, &ss.bytes) == 1;
  EVP_PKEY_CTX_free(context);
  return verdict(succeeded, reason);
}

static int decaps(const void* algorithm, const struct pqbench_batch* item, const char** reason) {
  const struct pqbench_buffer* ct = &item->inputs[1];
  struct pqbench_buffer ss = item->outputs[0];
  EVP_PKEY_CTX* context =
      import_key(algorithm, OSSL_PKEY_PARAM_PRIV_KEY, EVP_PKEY_KEYPAIR, &item->inputs[0]);
  const bool succeeded =
      context != NULL && EVP_PKEY_decapsulate_init(context, NULL) == 1 &&
      EVP_PKEY_decapsulate(context, ss.data, &ss.bytes, ct->data, ct->bytes) == 1;
  EVP_PKEY_CTX_free(context);
  return verdict(succeeded, reason);
}

#define OPERATION(size, function) \
  {.scheme = "ml-kem-" #size,     \
   .op = #function,               \
   .place = PQBENCH_HOST_BY_ITEM, \
   .context = "ML-KEM-" #size,    \
   .run = (function)}

static const struct pqbench_implementation implementations[] = {
    OPERATION(512, keygen),  OPERATION(512, encaps),  OPERATION(512, decaps),
    OPERATION(768, keygen),  OPERATION(768, encaps),  OPERATION(768, decaps),
    OPERATION(1024, keygen), OPERATION(1024, encaps), OPERATION(1024, decaps)};

const struct pqbench_plugin* pqbench_plugin_info(void) {
  static struct pqbench_plugin plugin = {.abi = PQBENCH_PLUGIN_ABI,
                                         .name = "openssl",
                                         .implementation_count = COUNT_OF(implementations),
                                         .implementations = implementations};
  plugin.version = OpenSSL_version(OPENSSL_VERSION_STRING);
  return &plugin;
}
