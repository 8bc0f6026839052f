/* The interface of a pqbench plug-in: a shared library that `--plugin LIB.so` loads, and whose
 * implementations are then verified and timed like pqbench's own. It is C99, and C++ too.
 *
 * A plug-in defines pqbench_plugin_info, or for the second interface pqbench_plugin_info_2. The
 * library is loaded in one process and run in a fork of it, so it must neither touch a GPU nor
 * start a thread before the first call of `set_up` or `run`.
 *
 * These declarations will not change. A later interface will have another number, and pqbench will
 * go on loading these.
 */
#ifndef PQBENCH_PLUGIN_H
#define PQBENCH_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PQBENCH_PLUGIN_ABI 1

/* One input or output. Item i is the `bytes` bytes at data + i * stride. */
struct pqbench_buffer {
  const char* name; /* "pk", "sk", "ct", "ss", "keygen_coins", "encaps_coins" and so on. */
  uint8_t* data;
  size_t bytes;
  size_t stride; /* `bytes`, or 0 for a key that the batch shares. */
};

/* Where an item lies in an input whose items differ in length. Such an input has `bytes` and
 * `stride` 0, and the next buffer has an extent for each item: item i is the extents[i].bytes bytes
 * at data + extents[i].offset. It may be empty, and has no alignment. */
struct pqbench_extent {
  uint64_t offset;
  uint64_t bytes;
};

/* What an item's `message` holds (FIPS 204, sections 5.2 to 6.3). From 1 to 12, it is a digest by
 * the function whose OID is 2.16.840.1.101.3.4.2 and then that number: 1 is SHA2-256. */
enum pqbench_message_form {
  PQBENCH_MESSAGE_PURE = 0,
  PQBENCH_MESSAGE_LAST_DIGEST = 12,
  PQBENCH_MESSAGE_INTERNAL = 254, /* M', which has its context in it already. */
  PQBENCH_MESSAGE_MU = 255        /* The 64 bytes that the key's hash and M' hash to. */
};

#define PQBENCH_MOST_MESSAGE_BYTES 1048576
#define PQBENCH_MOST_CONTEXT_BYTES 255

/* The buffers are in the operation's order:
 *
 *   keygen   keygen_coins       ->  pk, sk
 *   encaps   pk, encaps_coins   ->  ct, ss, and for ML-KEM pk_status
 *   decaps   sk, ct             ->  ss
 *
 * pk_status is a byte: 0, or 1 if the key fails the modulus check. Then ct and ss are zeros.
 *
 *   sign     sk, sign_coins, MESSAGE  ->  signature, sign_status
 *   verify   pk, signature, MESSAGE   ->  verify_status
 *
 * MESSAGE is five buffers: message_form, message, message_extents, context and context_extents.
 * sign_coins of all zeros ask for the deterministic signature. Each status is a byte: 0, or 1 for a
 * refusal, and then the signature is zeros. Both refuse an item whose form is unknown, whose
 * message or context is too long, whose digest or mu has the wrong length, or that has a context
 * beside M' or mu.
 */
struct pqbench_batch {
  size_t count;
  size_t input_count;
  const struct pqbench_buffer* inputs; /* They must be left as they are. */
  size_t output_count;
  const struct pqbench_buffer* outputs;
  uint8_t* scratch; /* count * scratch_bytes, where the buffers are. Overwritten between runs. */
  void* stream;     /* For PQBENCH_DEVICE, the cudaStream_t that is timed. */
};

enum pqbench_place {
  /* Host memory. `run` gets the whole batch, and is timed by the wall clock until it returns. */
  PQBENCH_HOST = 0,
  /* The same, but `run` gets one item at a time, and is called from every core at once. */
  PQBENCH_HOST_BY_ITEM = 1,
  /* The current GPU's memory. `run` puts all its work in `stream`, or waits for it. */
  PQBENCH_DEVICE = 2
};

enum pqbench_flag {
  /* It also takes a key with a stride of 0, and is then measured under keys=shared too. */
  PQBENCH_SHARED_KEYS = 1,
  /* Its encaps makes no modulus check. It gets only good keys and no pk_status. */
  PQBENCH_NO_KEY_CHECK = 2
};

enum pqbench_status {
  PQBENCH_OK = 0,
  PQBENCH_UNSUPPORTED = 1, /* Not this batch, or not on this machine. */
  PQBENCH_FAILED = 2       /* The next configuration gets a fresh process. */
};

struct pqbench_implementation {
  const char* scheme;    /* As `pqbench list` spells it: "ml-kem-768". */
  const char* op;        /* Likewise: "encaps". */
  const char* method;    /* NULL, unless the plug-in has several for this scheme and op. */
  const char* precision; /* NULL, unless the buffers depend on it, as those of "ntt" do. */
  uint32_t place;        /* A pqbench_place. */
  uint32_t flags;        /* Any pqbench_flags, ORed. */
  size_t scratch_bytes;  /* For each item. */
  const void* context;   /* The plug-in's own. */

  /* Gives a pqbench_status, and may point `reason` at a lasting text that explains it. The first
   * two calls on a batch are never timed, so set-up may be done on first use. */
  int (*run)(const void* context, const struct pqbench_batch* batch, const char** reason);
};

/* Names, methods and precisions are lower-case letters, digits and hyphens. */
struct pqbench_plugin {
  uint32_t abi;        /* PQBENCH_PLUGIN_ABI. */
  const char* name;    /* The `implementation` of its rows. */
  const char* version; /* Any text, for the result file. */
  size_t implementation_count;
  const struct pqbench_implementation* implementations;
};

/* Called once. All that the result points to must last as long as the library. */
__attribute__((visibility("default"))) const struct pqbench_plugin* pqbench_plugin_info(void);

/* The second interface adds a launch shape, parameters, and calls before and after the runs. */

#define PQBENCH_PLUGIN_ABI_2 2

/* A number that `--param` sets, and that `pqbench tune` searches. */
struct pqbench_parameter {
  const char* name; /* Not "grid" or "block". */
  size_t value_count;
  const uint32_t* values; /* All that it may be. The first is its default. */
};

/* The blocks that a kernel takes. All zeros if `--grid` and `--block` do not apply. */
struct pqbench_shapes {
  uint32_t default_block;
  uint32_t block_multiple;
  uint32_t max_block;        /* At most 1,024. */
  uint32_t threads_per_item; /* The default grid has so many. A kernel must take any other too. */
};

/* What is the same for all the runs of one batch. */
struct pqbench_launch {
  const void* context; /* The implementation's. */
  size_t count;        /* The items of the whole batch. */
  uint32_t grid;
  uint32_t block;
  const uint32_t* parameters; /* In the order of their declaration. */
  void* state;                /* NULL, unless `set_up` has put something here. */
};

struct pqbench_implementation_2 {
  /* These are as in pqbench_implementation. */
  const char* scheme;
  const char* op;
  const char* method;
  const char* precision;
  uint32_t place;
  uint32_t flags;
  size_t scratch_bytes;
  const void* context;

  struct pqbench_shapes shapes;
  size_t parameter_count; /* At most 16, with at most 1,024 values each. */
  const struct pqbench_parameter* parameters;

  /* The first and the last may be NULL, and are never timed. Each `set_up` that gives PQBENCH_OK is
   * followed by runs, and then by `tear_down` with the GPU idle, unless the process fails. */
  int (*set_up)(struct pqbench_launch* launch, const char** reason);
  int (*run)(const struct pqbench_launch* launch, const struct pqbench_batch* batch,
             const char** reason);
  void (*tear_down)(const struct pqbench_launch* launch);
};

struct pqbench_plugin_2 {
  uint32_t abi; /* PQBENCH_PLUGIN_ABI_2. */
  const char* name;
  const char* version;
  size_t implementation_count;
  const struct pqbench_implementation_2* implementations;
};

/* If a library defines both, only this one is called. */
__attribute__((visibility("default"))) const struct pqbench_plugin_2* pqbench_plugin_info_2(void);

#ifdef __cplusplus
}
#endif

#endif
