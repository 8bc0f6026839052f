/* exchange [cuda|emulator]: a batch of ML-KEM-768 key exchanges, from host memory. */
#include <pqbench/batch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SCHEME "ml-kem-768"
#define BATCH 32

static struct pqbench_argument allocate(const char* op, const char* name) {
  const size_t bytes = BATCH * pqbench_item_bytes(SCHEME, op, name);
  return (struct pqbench_argument){name, malloc(bytes), bytes};
}

/* A real program would keep the plan, and run it many times. */
static void run(const char* backend, const char* op, const struct pqbench_argument* arguments,
                size_t count) {
  const struct pqbench_request request = {.struct_bytes = sizeof request,
                                          .scheme = SCHEME,
                                          .op = op,
                                          .batch = BATCH,
                                          .backend = backend,
                                          .flags = PQBENCH_PLAN_HOST};
  struct pqbench_plan* plan = NULL;
  if (pqbench_plan_create(&request, &plan) != PQBENCH_SUCCESS ||
      pqbench_run(plan, arguments, count) != PQBENCH_SUCCESS) {
    fprintf(stderr, "%s: %s\n", op, pqbench_last_error());
    exit(EXIT_FAILURE);
  }
  pqbench_plan_destroy(plan);
}

int main(int argc, char** argv) {
  const char* backend = argc > 1 ? argv[1] : "cuda";
  const struct pqbench_argument pk = allocate("keygen", "pk");
  const struct pqbench_argument sk = allocate("keygen", "sk");
  const struct pqbench_argument ct = allocate("encaps", "ct");
  const struct pqbench_argument ok = allocate("encaps", "ok");
  const struct pqbench_argument sent = allocate("encaps", "ss");
  const struct pqbench_argument received = allocate("decaps", "ss");

  /* With no `coins` among the arguments, the library draws them. */
  run(backend, "keygen", (struct pqbench_argument[]){pk, sk}, 2);
  run(backend, "encaps", (struct pqbench_argument[]){pk, ct, sent, ok}, 4);
  run(backend, "decaps", (struct pqbench_argument[]){sk, ct, received}, 3);

  if (memchr(ok.data, 0, ok.bytes) != NULL || memcmp(sent.data, received.data, sent.bytes) != 0) {
    fprintf(stderr, "a key was refused, or the shared secrets differ\n");
    return EXIT_FAILURE;
  }
  printf("%d shared secrets agree\n", BATCH);
  return EXIT_SUCCESS;
}
