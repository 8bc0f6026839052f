/* ML-DSA's signing and verifying. OpenSSL takes a pure message with its context, M', or mu. It has
 * no call for a pre-hashed message, so that one's M' is put together here. */
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <string.h>

#include "keys.h"
#include "operations.h"

enum { MU_BYTES = 64, MOST_DIGEST_BYTES = 64 };

/* In DER, without the last byte, which is the message's form. */
static const uint8_t hash_oid[] = {0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02};
static const uint8_t digest_bytes[PQBENCH_MESSAGE_LAST_DIGEST + 1] = {0,  32, 48, 64, 28, 28, 32,
                                                                      28, 32, 48, 64, 32, 64};

struct Bytes {
  uint8_t* data;
  size_t size;
};

/* An item's message as OpenSSL takes it. */
struct Message {
  struct Bytes text;
  struct Bytes context;
  int is_pure;
  int is_mu;
  uint8_t prehashed[2 + PQBENCH_MOST_CONTEXT_BYTES + sizeof hash_oid + 1 + MOST_DIGEST_BYTES];
};

/* The extents are the next buffer. */
static struct Bytes only_item(const struct pqbench_buffer* variable) {
  const struct pqbench_extent* extent = (const struct pqbench_extent*)variable[1].data;
  return (struct Bytes){variable->data + extent->offset, extent->bytes};
}

static void append(struct Bytes* to, const uint8_t* data, size_t size) {
  memcpy(to->data + to->size, data, size);
  to->size += size;
}

/* FIPS 204, algorithm 4, line 23. */
static void encode_digest(uint8_t form, struct Message* message) {
  const uint8_t head[] = {1, (uint8_t)message->context.size};
  struct Bytes encoded = {message->prehashed, 0};
  append(&encoded, head, sizeof head);
  append(&encoded, message->context.data, message->context.size);
  append(&encoded, hash_oid, sizeof hash_oid);
  append(&encoded, &form, 1);
  append(&encoded, message->text.data, message->text.size);
  message->text = encoded;
  message->context.size = 0;
}

/* False if the item must be refused. */
static bool read_message(const struct pqbench_batch* item, struct Message* message) {
  const uint8_t form = *item->inputs[2].data;
  message->text = only_item(&item->inputs[3]);
  message->context = only_item(&item->inputs[5]);
  message->is_pure = form == PQBENCH_MESSAGE_PURE;
  message->is_mu = form == PQBENCH_MESSAGE_MU;
  if (message->text.size > PQBENCH_MOST_MESSAGE_BYTES ||
      message->context.size > PQBENCH_MOST_CONTEXT_BYTES) {
    return false;
  }
  if (form >= PQBENCH_MESSAGE_INTERNAL) {
    return message->context.size == 0 && (!message->is_mu || message->text.size == MU_BYTES);
  }
  if (!message->is_pure) {
    if (form > PQBENCH_MESSAGE_LAST_DIGEST || message->text.size != digest_bytes[form]) {
      return false;
    }
    encode_digest(form, message);
  }
  return true;
}

#define OPTIONS_OF(message)                                                                \
  OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_MESSAGE_ENCODING, &(message).is_pure),               \
      OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_MU, &(message).is_mu),                           \
      OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, (message).context.data, \
                              (message).context.size)

int run_sign(const void* algorithm, const struct pqbench_batch* item, const char** reason) {
  const struct pqbench_buffer* coins = &item->inputs[1];
  struct pqbench_buffer signature = item->outputs[0];
  uint8_t* refused = item->outputs[1].data;

  struct Message message;
  *refused = !read_message(item, &message);
  if (*refused) {
    memset(signature.data, 0, signature.bytes);
    return PQBENCH_OK;
  }
  OSSL_PARAM options[] = {
      OPTIONS_OF(message),
      OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_TEST_ENTROPY, coins->data, coins->bytes),
      OSSL_PARAM_END};
  EVP_PKEY_CTX* context = import_secret_key(algorithm, &item->inputs[0]);
  EVP_SIGNATURE* scheme = EVP_SIGNATURE_fetch(library(), algorithm, NULL);
  const bool succeeded = context != NULL &&
                         EVP_PKEY_sign_message_init(context, scheme, options) == 1 &&
                         EVP_PKEY_sign(context, signature.data, &signature.bytes, message.text.data,
                                       message.text.size) == 1;
  EVP_SIGNATURE_free(scheme);
  EVP_PKEY_CTX_free(context);
  return verdict(succeeded, reason);
}

int run_verify(const void* algorithm, const struct pqbench_batch* item, const char** reason) {
  const struct pqbench_buffer* signature = &item->inputs[1];
  uint8_t* refused = item->outputs[0].data;

  struct Message message;
  *refused = !read_message(item, &message);
  if (*refused) {
    return PQBENCH_OK;
  }
  OSSL_PARAM options[] = {OPTIONS_OF(message), OSSL_PARAM_END};
  EVP_PKEY_CTX* context = import_public_key(algorithm, &item->inputs[0]);
  EVP_SIGNATURE* scheme = EVP_SIGNATURE_fetch(library(), algorithm, NULL);
  const bool is_ready =
      context != NULL && EVP_PKEY_verify_message_init(context, scheme, options) == 1;
  if (is_ready && EVP_PKEY_verify(context, signature->data, signature->bytes, message.text.data,
                                  message.text.size) != 1) {
    *refused = 1;
    ERR_clear_error();
  }
  EVP_SIGNATURE_free(scheme);
  EVP_PKEY_CTX_free(context);
  return verdict(is_ready, reason);
}
