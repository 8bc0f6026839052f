/* A plug-in on the host, in strict C99, for the toy workload. Each method is named for what it
 * does, and $TOY_PLUGIN_FLAW spoils the plug-in's description. */
#include <pqbench/plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The value passes through scratch memory. */
static void increment(const struct pqbench_batch* batch) {
  const struct pqbench_buffer* output = &batch->outputs[0];
  for (size_t i = 0; i < batch->count; ++i) {
    uint64_t* word = (uint64_t*)batch->scratch + i;
    memcpy(word, batch->inputs[0].data + i * batch->inputs[0].stride, sizeof *word);
    ++*word;
    for (size_t at = 0; at < output->bytes; at += sizeof *word) {
      memcpy(output->data + i * output->stride + at, word, sizeof *word);
    }
  }
}

static int run(const void* method, const struct pqbench_batch* batch, const char** reason) {
  increment(batch);
  if (strcmp(method, "spoils-last-item") == 0) {
    batch->outputs[0].data[batch->count * batch->outputs[0].stride - 1] ^= 1;
  } else if (strcmp(method, "overruns-scratch") == 0) {
    batch->scratch[batch->count * sizeof(uint64_t)] = 0;
  } else if (strcmp(method, "prints") == 0) {
    return puts("chatter") >= 0 && fflush(stdout) == 0 ? PQBENCH_OK : PQBENCH_FAILED;
  } else if (strcmp(method, "declines") == 0) {
    *reason = "not today";
    return PQBENCH_UNSUPPORTED;
  } else if (strcmp(method, "fails") == 0) {
    return PQBENCH_FAILED;
  } else if (strcmp(method, "crashes") == 0) {
    abort();
  } else if (strcmp(method, "hangs") == 0) {
    pause();
  }
  return PQBENCH_OK;
}

#define TOY(name, where)              \
  {.scheme = "toy",                   \
   .op = "increment",                 \
   .method = (name),                  \
   .place = (where),                  \
   .scratch_bytes = sizeof(uint64_t), \
   .context = (name),                 \
   .run = run}

static struct pqbench_implementation implementations[] = {TOY("crashes", PQBENCH_HOST),
                                                          TOY("hangs", PQBENCH_HOST),
                                                          TOY("fails", PQBENCH_HOST_BY_ITEM),
                                                          TOY("declines", PQBENCH_HOST_BY_ITEM),
                                                          TOY("spoils-last-item", PQBENCH_HOST),
                                                          TOY("overruns-scratch", PQBENCH_HOST),
                                                          TOY("good", PQBENCH_HOST),
                                                          TOY("by-item", PQBENCH_HOST_BY_ITEM),
                                                          TOY("prints", PQBENCH_HOST)};

static struct pqbench_plugin plugin = {PQBENCH_PLUGIN_ABI, "toy", "1.2",
                                       sizeof implementations / sizeof implementations[0],
                                       implementations};

static int has_flaw(const char* flaw) {
  const char* chosen = getenv("TOY_PLUGIN_FLAW");
  return chosen != NULL && strcmp(chosen, flaw) == 0;
}

const struct pqbench_plugin* pqbench_plugin_info(void) {
  struct pqbench_implementation* second = &implementations[1];
  plugin.abi += has_flaw("later-abi");
  plugin.name = has_flaw("our-name") ? "pq-bench" : has_flaw("odd-name") ? "My Toy" : plugin.name;
  second->scheme = has_flaw("unknown-scheme") ? "kyber-786" : second->scheme;
  second->op = has_flaw("no-op") ? NULL : second->op;
  second->method = has_flaw("twins") ? NULL : second->method;
  second->flags = has_flaw("unknown-flag") ? 64 : second->flags;
  second->run = has_flaw("no-run") ? NULL : second->run;
  return has_flaw("null") ? NULL : &plugin;
}
