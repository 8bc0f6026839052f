/* ML-KEM's encapsulation and decapsulation. Importing a key expands its matrix. */
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <string.h>

#include "keys.h"
#include "operations.h"

int run_encaps(const void* algorithm, const struct pqbench_batch* item, const char** reason) {
  const struct pqbench_buffer* coins = &item->inputs[1];
  struct pqbench_buffer ct = item->outputs[0];
  struct pqbench_buffer ss = item->outputs[1];
  uint8_t* refused = item->outputs[2].data;

  EVP_PKEY_CTX* context = import_public_key(algorithm, &item->inputs[0]);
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

int run_decaps(const void* algorithm, const struct pqbench_batch* item, const char** reason) {
  const struct pqbench_buffer* ct = &item->inputs[1];
  struct pqbench_buffer ss = item->outputs[0];
  EVP_PKEY_CTX* context = import_secret_key(algorithm, &item->inputs[0]);
  const bool succeeded =
      context != NULL && EVP_PKEY_decapsulate_init(context, NULL) == 1 &&
      EVP_PKEY_decapsulate(context, ss.data, &ss.bytes, ct->data, ct->bytes) == 1;
  EVP_PKEY_CTX_free(context);
  return verdict(succeeded, reason);
}
