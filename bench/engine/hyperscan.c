// Times Hyperscan in block mode, reporting match ends only.
//   hyperscan compile PATTERNS DATABASE     patterns end in NUL; prints the indexes of those that it took
//   hyperscan scan DATABASE TEXT BLOCK MS   prints the best seconds for one pass
//   hyperscan list DATABASE TEXT BLOCK      prints each match's block, pattern and end
#include <hs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static char *slurp(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  fseek(file, 0, SEEK_END);
  char *bytes = malloc(*size = ftell(file));
  rewind(file);
  if (fread(bytes, 1, *size, file) != *size) exit(1);
  return bytes;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

static int ignore(unsigned id, unsigned long long from, unsigned long long to, unsigned flags, void *block) { return 0; }

static int print(unsigned id, unsigned long long from, unsigned long long to, unsigned flags, void *block) {
  printf("%ld %u %llu\n", *(long *)block, id, to);
  return 0;
}

static int compile(char **args) {
  size_t size;
  char *text = slurp(args[0], &size);
  const char **patterns = malloc(size * sizeof *patterns);
  unsigned *ids = malloc(size * sizeof *ids), taken = 0;
  for (char *at = text; at < text + size; at += strlen(at) + 1) ids[taken] = taken, patterns[taken++] = at;
  hs_database_t *database;
  hs_compile_error_t *error;
  // A pattern that Hyperscan refuses is left out, which only makes its job smaller.
  while (hs_compile_multi(patterns, NULL, ids, taken, HS_MODE_BLOCK, NULL, &database, &error) != HS_SUCCESS) {
    if (error->expression < 0) return 1;
    patterns[error->expression] = patterns[--taken];
    ids[error->expression] = ids[taken];
  }
  hs_serialize_database(database, &text, &size);
  fwrite(text, 1, size, fopen(args[1], "wb"));
  for (unsigned index = 0; index < taken; index++) printf("%u\n", ids[index]);
  return 0;
}

static hs_database_t *database;
static hs_scratch_t *scratch;
static char *text;
static size_t size, block;

static void load(char **args) {
  text = slurp(args[0], &size);
  if (hs_deserialize_database(text, size, &database) || hs_alloc_scratch(database, &scratch)) exit(1);
  text = slurp(args[1], &size);
  block = atol(args[2]);
}

/** The handler's context is the number of the block. */
static void pass(match_event_handler handler) {
  long number = 0;
  for (size_t at = 0; at < size; at += block, number++) {
    if (hs_scan(database, text + at, size - at < block ? size - at : block, 0, scratch, handler, &number)) exit(1);
  }
}

static void time_passes(double seconds) {
  double best = 1e9, deadline = now() + seconds;
  do {
    double started = now();
    pass(ignore);
    double took = now() - started;
    if (took < best) best = took;
  } while (now() < deadline);
  printf("%.9f\n", best);
}

int main(int count, char **args) {
  if (!strcmp(args[1], "compile")) return compile(args + 2);
  load(args + 2);
  if (!strcmp(args[1], "list")) pass(print);
  else time_passes(atof(args[5]) / 1000);
  return 0;
}
