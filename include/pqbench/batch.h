/* libpqbench: batches of KEM and signature operations on a GPU, by the plans and schedules that
 * `pqbench sweep` measures. It is C99, and C++ too. docs/library.md is its manual.
 *
 * This is research code, which nobody has audited.
 *
 * An operation takes its buffers by name, in any order. Those in brackets may be left out.
 *
 *   keygen  [coins]                  ->  pk, sk
 *   encaps  pk, [coins]              ->  ct, ss, ok
 *   decaps  sk, ct                   ->  ss
 *   sign    sk, [coins], MESSAGE     ->  signature, ok
 *   verify  pk, signature, MESSAGE   ->  ok
 *
 *   MESSAGE is message, [message_extents], [context], [context_extents], [message_form]
 *
 * A batch's items lie end to end in each buffer. `ok` has a byte for each item: 1, or 0 if that
 * item's key, message or signature is refused. Without `coins`, each call draws its own.
 */
#ifndef PQBENCH_BATCH_H
#define PQBENCH_BATCH_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A later version may add errors. */
enum pqbench_result {
  PQBENCH_SUCCESS = 0,
  PQBENCH_ERROR_ARGUMENT = 1,    /* Nothing was queued, and no buffer was touched. */
  PQBENCH_ERROR_UNSUPPORTED = 2, /* This GPU cannot run the method, or the batch. */
  PQBENCH_ERROR_MEMORY = 3,
  PQBENCH_ERROR_DEVICE = 4, /* From the GPU, its driver or the operating system. */
  PQBENCH_ERROR_INTERNAL = 5
};

/* The message of the calling thread's latest error, until its next one. */
const char* pqbench_last_error(void);

/* The name of each scheme in turn, such as "ml-kem-768". NULL past the last. */
const char* pqbench_scheme(size_t index);

/* One item's bytes in a buffer. 0 if there is no such buffer, or if its items differ in length. */
size_t pqbench_item_bytes(const char* scheme, const char* op, const char* buffer);

enum pqbench_plan_flag {
  PQBENCH_PLAN_ONE_KEY = 1, /* The input `pk` or `sk` holds one key, for the whole batch. */
  PQBENCH_PLAN_HOST = 2     /* For pqbench_run, and not for pqbench_enqueue. */
};

/* Leave at zero what you do not set. */
struct pqbench_request {
  size_t struct_bytes; /* sizeof(struct pqbench_request), so that later versions can add fields. */
  const char* scheme;
  const char* op;
  size_t batch;        /* From 0 to 2^31 - 1. */
  const char* method;  /* As `pqbench list` spells it. NULL for the default. */
  const char* backend; /* "cuda" or NULL; or "emulator", whose device memory is the host's. */
  unsigned device;     /* The GPU's index. No call changes the calling thread's current GPU. */
  unsigned flags;
};

/* One operation at one batch size, ready to run. Any number of threads may use it, in turn or at
 * once. It holds no key. */
struct pqbench_plan;

/* Does all that allocates or waits, so call it before a graph's capture begins. On an error it sets
 * *plan to NULL. */
enum pqbench_result pqbench_plan_create(const struct pqbench_request* request,
                                        struct pqbench_plan** plan);

/* Work that is queued still finishes, and captured graphs stay valid. It takes NULL too. */
void pqbench_plan_destroy(struct pqbench_plan* plan);

/* What pqbench_enqueue needs. */
size_t pqbench_plan_workspace_bytes(const struct pqbench_plan* plan);

/* What runs, as the `method` and `schedule` of a result file's row. They last as the plan does. */
const char* pqbench_plan_method(const struct pqbench_plan* plan);
const char* pqbench_plan_schedule(const struct pqbench_plan* plan);

/* An input is never written. An output may overlap no other buffer. */
struct pqbench_argument {
  const char* name;
  void* data;
  size_t bytes; /* How many there are at `data`. */
};

#define PQBENCH_BUFFER_ALIGNMENT 16 /* `message`, `context` and `ok` need none. */
#define PQBENCH_WORKSPACE_ALIGNMENT 256

/* Queues the batch in `stream`, a cudaStream_t, and returns. The buffers and the workspace are
 * device memory, which the call uses until the stream has run it. By then the workspace's secrets
 * are erased.
 *
 * It neither allocates nor waits, so it can be captured in a CUDA graph. It then needs `coins`,
 * since every replay would repeat the ones that it drew. Until that capture ends, the plan must
 * serve no stream outside it. */
enum pqbench_result pqbench_enqueue(struct pqbench_plan* plan,
                                    const struct pqbench_argument* arguments, size_t count,
                                    void* workspace, size_t workspace_bytes, void* stream);

/* Runs the batch on host memory of any alignment, and returns when the outputs are there. Copies to
 * and from the GPU overlap its kernels. The plan keeps the memory that this takes, erased. */
enum pqbench_result pqbench_run(struct pqbench_plan* plan, const struct pqbench_argument* arguments,
                                size_t count);

#ifdef __cplusplus
}
#endif

#endif
