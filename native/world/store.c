#include "world/store.h"

#include <stdlib.h>
#include <string.h>

/* FNV-1a. */
uint64_t cc_hash_id(const char *id, size_t length) {
  uint64_t hash = 0xcbf29ce484222325U;
  for (size_t i = 0; i < length; i++) {
    hash = (hash ^ (unsigned char)id[i]) * 0x100000001b3U;
  }
  return hash;
}

static cc_body **bucket_of(const cc_store *store, uint64_t key) {
  CC_ASSERT(store->capacity > 0 && (store->capacity & (store->capacity - 1)) == 0);
  return &store->buckets[(key ^ (key >> 32)) & (store->capacity - 1)];
}

static int list_count(const cc_body *body) {
  return cc_is_changeable(body) ? 2 : 1;
}

static cc_body_list *list_of(cc_store *store, const cc_body *body, int slot) {
  int own = body->motion == CC_MOTION_STATIC ? CC_STATIC_ROLLBACK_BODIES : CC_MOVING_BODIES;
  return &store->lists[slot == 0 ? CC_ALL_BODIES : body->character ? CC_CHARACTERS : own];
}

bool cc_store_reserve(cc_store *store) {
  const cc_body_list *all = &store->lists[CC_ALL_BODIES];
  if (all->count < store->capacity) {
    return true;
  }
  size_t capacity = store->capacity ? 2 * store->capacity : 16;
  cc_body **block = (cc_body **)calloc((1 + CC_BODY_LISTS) * capacity, sizeof(cc_body *));
  if (!block) {
    return false;
  }
  cc_store grown = {.buckets = block, .crowds = store->crowds, .capacity = capacity};
  for (size_t list = 0; list < CC_BODY_LISTS; list++) {
    grown.lists[list].items = block + (1 + list) * capacity;
  }
  for (size_t i = 0; i < all->count; i++) {
    cc_store_insert(&grown, all->items[i]);
  }
  CC_ASSERT(grown.lists[CC_MOVING_BODIES].count == store->lists[CC_MOVING_BODIES].count);
  CC_ASSERT(grown.lists[CC_CHARACTERS].count == store->lists[CC_CHARACTERS].count);
  cc_store_free(store);
  *store = grown;
  return true;
}

void cc_store_insert(cc_store *store, cc_body *body) {
  CC_ASSERT(!cc_store_find(store, body->id, body->id_length));
  CC_ASSERT(body->key == cc_hash_id(body->id, body->id_length));
  for (int i = 0; i < list_count(body); i++) {
    cc_body_list *list = list_of(store, body, i);
    CC_ASSERT(list->count < store->capacity);
    body->slots[i] = list->count;
    list->items[list->count++] = body;
  }
  cc_body **bucket = bucket_of(store, body->key);
  body->next_in_bucket = *bucket;
  *bucket = body;
}

void cc_store_erase(cc_store *store, cc_body *body) {
  for (int i = 0; i < list_count(body); i++) {
    cc_body_list *list = list_of(store, body, i);
    CC_ASSERT(body->slots[i] < list->count && list->items[body->slots[i]] == body);
    cc_body *last = list->items[--list->count];
    last->slots[i] = body->slots[i];
    list->items[body->slots[i]] = last;
  }
  cc_body **link = bucket_of(store, body->key);
  while (*link != body) {
    CC_ASSERT(*link != NULL);
    link = &(*link)->next_in_bucket;
  }
  *link = body->next_in_bucket;
}

static cc_body *find_in_chain(cc_body *body, const char *id, size_t length) {
  while (body && (body->id_length != length || memcmp(body->id, id, length) != 0)) {
    body = body->next_in_bucket;
  }
  return body;
}

cc_body *cc_store_find(const cc_store *store, const char *id, size_t length) {
  cc_body *body = store->capacity ? find_in_chain(*bucket_of(store, cc_hash_id(id, length)), id, length) : NULL;
  return body ? body : find_in_chain(store->crowds, id, length);
}

void cc_store_free(cc_store *store) {
  free((void *)store->buckets);
}

static cc_body *find_key_in_chain(cc_body *body, uint64_t key) {
  while (body && body->key != key) {
    body = body->next_in_bucket;
  }
  return body;
}

cc_body *cc_store_find_key(const cc_store *store, uint64_t key) {
  cc_body *body = store->capacity > 0 ? find_key_in_chain(*bucket_of(store, key), key) : NULL;
  return body ? body : find_key_in_chain(store->crowds, key);
}
