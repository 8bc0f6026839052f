/* Each runs one item. Its context is OpenSSL's name for the parameter set. */
#ifndef PQBENCH_OPENSSL_OPERATIONS_H
#define PQBENCH_OPENSSL_OPERATIONS_H

#include <pqbench/plugin.h>

int run_keygen(const void* algorithm, const struct pqbench_batch* item, const char** reason);
int run_encaps(const void* algorithm, const struct pqbench_batch* item, const char** reason);
int run_decaps(const void* algorithm, const struct pqbench_batch* item, const char** reason);
int run_sign(const void* algorithm, const struct pqbench_batch* item, const char** reason);
int run_verify(const void* algorithm, const struct pqbench_batch* item, const char** reason);

#endif
