/* A plug-in of the second interface, on the host, for the toy workload. A run takes longer the
 * further its options are from block=256, tile=8 and unroll=0. It logs its calls to $TUNABLE_LOG,
 * and $TUNABLE_FLAW spoils it. */
#define _POSIX_C_SOURCE 200809L /* NOLINT: the name is POSIX's. */
#include <pqbench/plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int has_flaw(const char* flaw) {
  const char* chosen = getenv("TUNABLE_FLAW");
  return chosen != NULL && strcmp(chosen, flaw) == 0;
}

static void log_call(const char* call, const struct pqbench_launch* launch) {
  const char* path = getenv("TUNABLE_LOG");
  FILE* log = path != NULL ? fopen(path, "a") : NULL;
  if (log != NULL && (fprintf(log, "%s %zu %ux%u %u %u\n", call, launch->count, launch->grid,
                              launch->block, launch->parameters[0], launch->parameters[1]) < 0 ||
                      fclose(log) != 0)) {
    abort();
  }
}

static int set_up(struct pqbench_launch* launch, const char** reason) {
  if (has_flaw("declines")) {
    *reason = "not today";
    return PQBENCH_UNSUPPORTED;
  }
  log_call("set-up", launch);
  uint64_t* step = malloc(sizeof *step);
  if (step == NULL) {
    return PQBENCH_FAILED;
  }
  *step = has_flaw("wrong-at-best") && launch->parameters[0] == 8 ? 2 : 1;
  launch->state = step;
  return PQBENCH_OK;
}

static int run(const struct pqbench_launch* launch, const struct pqbench_batch* batch,
               const char** reason) {
  (void)reason;
  const uint32_t tile = launch->parameters[0];
  const uint32_t unroll = launch->parameters[1];
  if (has_flaw("crashes") && unroll == 0) {
    abort();
  }
  log_call("run", launch);
  const struct pqbench_buffer* output = &batch->outputs[0];
  for (size_t i = 0; i < batch->count; ++i) {
    uint64_t word = 0;
    memcpy(&word, batch->inputs[0].data + i * batch->inputs[0].stride, sizeof word);
    word += *(const uint64_t*)launch->state;
    for (size_t at = 0; at < output->bytes; at += sizeof word) {
      memcpy(output->data + i * output->stride + at, &word, sizeof word);
    }
  }
  const int misses = (tile != 8) + (unroll != 0) + (launch->block != 256);
  const struct timespec pause = {0, 500000L << misses};
  return nanosleep(&pause, NULL) == 0 ? PQBENCH_OK : PQBENCH_FAILED;
}

static void tear_down(const struct pqbench_launch* launch) {
  log_call("tear-down", launch);
  free(launch->state);
}

static const uint32_t tiles[] = {2, 4, 8, 16};
static const uint32_t unrolls[] = {1, 0};
static struct pqbench_parameter parameters[] = {{"tile", 4, tiles}, {"unroll", 2, unrolls}};

static struct pqbench_implementation_2 implementation = {
    .scheme = "toy",
    .op = "increment",
    .place = PQBENCH_HOST,
    .shapes = {.default_block = 128, .block_multiple = 64, .max_block = 256, .threads_per_item = 4},
    .parameter_count = 2,
    .parameters = parameters,
    .set_up = set_up,
    .run = run,
    .tear_down = tear_down};

const struct pqbench_plugin_2* pqbench_plugin_info_2(void) {
  static const struct pqbench_plugin_2 plugin = {PQBENCH_PLUGIN_ABI_2, "tunable", "1", 1,
                                                 &implementation};
  parameters[1].name = has_flaw("reserved-name") ? "grid" : has_flaw("twins") ? "tile" : "unroll";
  parameters[1].value_count = has_flaw("no-values") ? 0 : 2;
  implementation.parameters = has_flaw("no-parameters") ? NULL : parameters;
  implementation.shapes.block_multiple = has_flaw("odd-shapes") ? 0 : 64;
  return &plugin;
}
