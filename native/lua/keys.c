#include "lua/keys.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "lua/arguments.h"
#include "lua/lists.h"

/* Only so many bytes of a word are compared, which bounds the work. */
enum { LONGEST_WORD = 48, MOST_KNOWN_KEYS = 100000 };

typedef struct suggestion {
  const char *word;
  int distance;
} suggestion;

static int least(int a, int b) {
  return a < b ? a : b;
}

static int fold_case(const char *word, char folded[LONGEST_WORD]) {
  int length = 0;
  for (; length < LONGEST_WORD && word[length]; length++) {
    folded[length] = (char)tolower((unsigned char)word[length]);
  }
  return length;
}

/* The cost of the edits between two words, whatever their case. Changing a letter costs as much as dropping it and
 * adding another, so that a shortened word ("pos") is nearer to its whole than to any short word ("mass"). */
static int edit_distance(const char *first, const char *second) {
  char a[LONGEST_WORD];
  char b[LONGEST_WORD];
  int rows = fold_case(first, a);
  int columns = fold_case(second, b);
  int cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
  for (int i = 0; i <= rows; i++) {
    for (int j = 0; j <= columns; j++) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
      } else if (a[i - 1] == b[j - 1]) {
        cost[i][j] = cost[i - 1][j - 1];
      } else {
        bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
        cost[i][j] = 1 + least(least(cost[i - 1][j], cost[i][j - 1]), swapped ? cost[i - 2][j - 2] : INT_MAX);
      }
    }
  }
  /* As a share of both lengths, or the shortest known word would win whenever none is near. */
  return 1000 * cost[rows][columns] / (rows + columns + 1);
}

/* Takes `word` if it is the nearest to `key` so far. Ties go by the alphabet, so the order of words never shows. */
static bool consider(suggestion *best, const char *key, const char *word) {
  int distance = edit_distance(key, word);
  if (best->word && (distance > best->distance || (distance == best->distance && strcmp(word, best->word) >= 0))) {
    return false;
  }
  *best = (suggestion){word, distance};
  return true;
}

const char *ccl_nearest_key(const char *key, const char *const *known) {
  suggestion best = {NULL, 0};
  for (int i = 0; known[i]; i++) {
    consider(&best, key, known[i]);
  }
  return best.word ? best.word : "";
}

static void check_key(lua_State *L, int index, const char *name, const char *const *known) {
  if (lua_type(L, index) != LUA_TSTRING) {
    ccl_refuse(L, index, name, "", "keys that are strings");
  }
  const char *key = lua_tostring(L, index);
  for (int i = 0; known[i]; i++) {
    if (strcmp(key, known[i]) == 0 && strlen(key) == lua_rawlen(L, index)) {
      return;
    }
  }
  ccl_raise(L, "%s: unknown key \"%.60s\"; did you mean \"%s\"?", name, key, ccl_nearest_key(key, known));
}

void ccl_check_keys(lua_State *L, int index, const char *name, const char *const *known) {
  ccl_check_table(L, index, name);
  index = lua_absindex(L, index);
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    check_key(L, -2, name, known);
  }
}

static int nearest_key(lua_State *L) {
  enum { KEY = 1, KNOWN, BEST };
  if (lua_type(L, KEY) != LUA_TSTRING) {
    ccl_refuse(L, KEY, "key", "", "a string");
  }
  size_t count = ccl_check_length(L, KNOWN, "known", 1, MOST_KNOWN_KEYS);
  lua_settop(L, KNOWN);
  lua_pushnil(L);
  suggestion best = {NULL, 0};
  for (size_t i = 1; i <= count; i++) {
    if (lua_geti(L, KNOWN, (lua_Integer)i) != LUA_TSTRING) {
      ccl_refuse_element(L, "known", i, "a string");
    }
    if (consider(&best, lua_tostring(L, KEY), lua_tostring(L, -1))) {
      lua_replace(L, BEST);
    }
    lua_settop(L, BEST);
  }
  return 1;
}

const luaL_Reg ccl_key_functions[] = {{"nearestKey", nearest_key}, {NULL, NULL}};
