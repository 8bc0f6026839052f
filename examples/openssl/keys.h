/* What ML-KEM and ML-DSA do alike: making keys from seeds, and reading them from bytes. */
#ifndef PQBENCH_OPENSSL_KEYS_H
#define PQBENCH_OPENSSL_KEYS_H

#include <openssl/evp.h>
#include <pqbench/plugin.h>
#include <stdbool.h>

OSSL_LIB_CTX* library(void);

/* The pqbench_status, with OpenSSL's own reason for a failure. */
int verdict(bool succeeded, const char** reason);

/* Each gives a context that holds the key, or NULL if the key fails OpenSSL's checks. */
EVP_PKEY_CTX* import_public_key(const char* algorithm, const struct pqbench_buffer* bytes);
EVP_PKEY_CTX* import_secret_key(const char* algorithm, const struct pqbench_buffer* bytes);

#endif
