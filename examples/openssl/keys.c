#include "keys.h"

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/provider.h>

#include "operations.h"

static OSSL_LIB_CTX* opened;

/* By default OpenSSL tries out each ML-KEM private key that it imports. FIPS 203 asks for no such
 * test, and it would cost more than the decapsulation. */
static void open_library(void) {
  OSSL_PARAM options[] = {OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_ML_KEM_IMPORT_PCT_TYPE, "none", 4),
                          OSSL_PARAM_END};
  opened = OSSL_LIB_CTX_new();
  OSSL_PROVIDER_load_ex(opened, "default", options);
}

OSSL_LIB_CTX* library(void) {
  static CRYPTO_ONCE once = CRYPTO_ONCE_STATIC_INIT;
  CRYPTO_THREAD_run_once(&once, open_library);
  return opened;
}

int verdict(bool succeeded, const char** reason) {
  if (!succeeded) {
    *reason = ERR_reason_error_string(ERR_get_error());
  }
  return succeeded ? PQBENCH_OK : PQBENCH_FAILED;
}

static EVP_PKEY_CTX* import_key(const char* algorithm, const char* part, int selection,
                                const struct pqbench_buffer* bytes) {
  OSSL_PARAM fields[] = {OSSL_PARAM_octet_string(part, bytes->data, bytes->bytes), OSSL_PARAM_END};
  EVP_PKEY_CTX* importer = EVP_PKEY_CTX_new_from_name(library(), algorithm, NULL);
  EVP_PKEY* key = NULL;
  const bool imported = EVP_PKEY_fromdata_init(importer) == 1 &&
                        EVP_PKEY_fromdata(importer, &key, selection, fields) == 1;
  EVP_PKEY_CTX* context = imported ? EVP_PKEY_CTX_new_from_pkey(library(), key, NULL) : NULL;
  EVP_PKEY_free(key);
  EVP_PKEY_CTX_free(importer);
  return context;
}

EVP_PKEY_CTX* import_public_key(const char* algorithm, const struct pqbench_buffer* bytes) {
  return import_key(algorithm, OSSL_PKEY_PARAM_PUB_KEY, EVP_PKEY_PUBLIC_KEY, bytes);
}

EVP_PKEY_CTX* import_secret_key(const char* algorithm, const struct pqbench_buffer* bytes) {
  return import_key(algorithm, OSSL_PKEY_PARAM_PRIV_KEY, EVP_PKEY_KEYPAIR, bytes);
}

static bool export_key(const EVP_PKEY* key, const char* part, const struct pqbench_buffer* bytes) {
  return EVP_PKEY_get_octet_string_param(key, part, bytes->data, bytes->bytes, NULL) == 1;
}

int run_keygen(const void* algorithm, const struct pqbench_batch* item, const char** reason) {
  const struct pqbench_buffer* coins = &item->inputs[0];
  /* ML-DSA's seed goes by the same name. */
  OSSL_PARAM seed[] = {
      OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ML_KEM_SEED, coins->data, coins->bytes),
      OSSL_PARAM_END};
  EVP_PKEY_CTX* context = EVP_PKEY_CTX_new_from_name(library(), algorithm, NULL);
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
