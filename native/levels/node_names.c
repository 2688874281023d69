#include "levels/node_names.h"

#include "world/store.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SUFFIX_SIZE = sizeof "#4294967295", HASH_LENGTH = sizeof "~0123456789abcdef" - 1 };

typedef const cc_file_node *node_pointer;

static const char *stem_of(const cc_file_node *node) {
  return node->name ? node->name : "node";
}

/* 0 for namesakes. */
static int compare_names(const void *first, const void *second) {
  const cc_file_node *a = *(const node_pointer *)first;
  const cc_file_node *b = *(const node_pointer *)second;
  int kind = (a->mesh == CC_NO_MESH) - (b->mesh == CC_NO_MESH);
  return kind ? kind : strcmp(stem_of(a), stem_of(b));
}

/* Among namesakes, those that have the name in the file come first, and then the file's order counts. */
static int compare_nodes(const void *first, const void *second) {
  const cc_file_node *a = *(const node_pointer *)first;
  const cc_file_node *b = *(const node_pointer *)second;
  int order = compare_names(first, second);
  order = order ? order : !a->name - !b->name;
  order = order ? order : (a->number > b->number) - (a->number < b->number);
  return order ? order : (a > b) - (a < b);
}

char *cc_node_name(const cc_file_node *node, const char *prefix, uint32_t number, cc_error *error) {
  size_t size = strlen(prefix) + strlen(stem_of(node)) + SUFFIX_SIZE;
  char *name = malloc(size);
  if (!name) {
    cc_fail(error, "out of memory");
  } else if (number) {
    (void)snprintf(name, size, "%s%s#%" PRIu32, prefix, stem_of(node), number);
  } else {
    (void)snprintf(name, size, "%s%s", prefix, stem_of(node));
  }
  return name;
}

/* The first number after `last` that does not make the name of another node. 0 on failure. */
static uint32_t next_number(const node_pointer *sorted, size_t count, const cc_file_node *node, uint32_t last,
                            cc_error *error) {
  for (uint32_t number = last + 1;; number++) {
    cc_file_node candidate = {.name = cc_node_name(node, "", number, error), .mesh = node->mesh};
    if (!candidate.name) {
      return 0;
    }
    node_pointer key = &candidate;
    bool taken = bsearch((const void *)&key, (const void *)sorted, count, sizeof(node_pointer), compare_names) != NULL;
    free(candidate.name);
    if (!taken) {
      return number;
    }
  }
}

static bool number_sorted(const cc_contents *contents, const node_pointer *sorted, uint32_t *numbers, cc_error *error) {
  uint32_t last = 0;
  for (size_t i = 0; i < contents->node_count; i++) {
    bool is_first = i == 0 || compare_names((const void *)&sorted[i - 1], (const void *)&sorted[i]) != 0;
    if (is_first && sorted[i]->name) {
      last = 1;
      continue;
    }
    last = next_number(sorted, contents->node_count, sorted[i], is_first ? 0 : last, error);
    if (last == 0) {
      return false;
    }
    numbers[sorted[i] - contents->nodes] = last;
  }
  return true;
}

uint32_t *cc_number_namesakes(const cc_contents *contents, cc_error *error) {
  node_pointer *sorted = (node_pointer *)calloc(contents->node_count + 1, sizeof(node_pointer));
  uint32_t *numbers = calloc(contents->node_count + 1, sizeof *numbers);
  bool ok = sorted && numbers;
  if (ok) {
    for (size_t i = 0; i < contents->node_count; i++) {
      sorted[i] = &contents->nodes[i];
    }
    qsort((void *)sorted, contents->node_count, sizeof(node_pointer), compare_nodes);
    ok = number_sorted(contents, sorted, numbers, error);
  }
  free((void *)sorted);
  if (!ok) {
    cc_fail(error, "out of memory");
    free(numbers);
    return NULL;
  }
  return numbers;
}

void cc_fit_id(char *name) {
  size_t length = strlen(name);
  if (length > CC_MAX_ID_LENGTH) {
    uint64_t hash = cc_hash_id(name, length);
    size_t kept = cc_cut_length(name, CC_MAX_ID_LENGTH - HASH_LENGTH);
    (void)snprintf(name + kept, HASH_LENGTH + 1, "~%016" PRIx64, hash);
  }
}
