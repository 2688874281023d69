#include "lua/keys.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "lua/arguments.h"
#include "lua/lists.h"

/* Only so many bytes of a word are compared, which bounds the work. */
enum { LONGEST_WORD = 48, SHORTEST_PART = 3, STEM = 4, FAR = INT_MAX, MOST_KNOWN_KEYS = 100000 };

typedef struct suggestion {
  const char *word;
  int distance;
} suggestion;

static int least(int a, int b) {
  return a < b ? a : b;
}

static int fold_case(const char *word, char folded[LONGEST_WORD + 1]) {
  int length = 0;
  for (; length < LONGEST_WORD && word[length]; length++) {
    folded[length] = (char)tolower((unsigned char)word[length]);
  }
  folded[length] = 0;
  return length;
}

/* The cost of the edits between two words. Changing a letter costs as much as dropping it and
 * adding another, so that a shortened word ("pos") is nearer to its whole than to any short word ("mass"). */
static int edit_cost(const char *a, int rows, const char *b, int columns) {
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
  return cost[rows][columns];
}

/* How far a key is from a word, whatever their case, or FAR unless it is a near miss. That is a part of the word
 * ("pos"), one slip of a letter, a quarter of the letters behind a right first one, or a third behind a right stem
 * ("slide" for "sliding"). */
static int miss_distance(const char *key, const char *word) {
  char a[LONGEST_WORD + 1];
  char b[LONGEST_WORD + 1];
  int key_length = fold_case(key, a);
  int word_length = fold_case(word, b);
  int letters = key_length + word_length;
  int cost = edit_cost(a, key_length, b, word_length);
  bool is_part = key_length >= SHORTEST_PART && strstr(b, a);
  bool is_slip = cost <= (key_length == word_length ? 2 : 1) && cost < letters;
  bool is_near = is_part || is_slip || (a[0] == b[0] && (strncmp(a, b, STEM) == 0 ? 3 : 4) * cost <= letters);
  /* As a share of both lengths, or a short word would win over a long one that is nearer. */
  return is_near ? 1000 * cost / (letters + 1) : FAR;
}

/* Takes `word` if it is the nearest to `key` so far. Ties go by the alphabet, so the order of words never shows. */
static bool consider(suggestion *best, const char *key, const char *word) {
  int distance = miss_distance(key, word);
  if (distance == FAR || distance > best->distance || (distance == best->distance && strcmp(word, best->word) >= 0)) {
    return false;
  }
  *best = (suggestion){word, distance};
  return true;
}

const char *ccl_push_suggestion(lua_State *L, const char *key, const char *const *known) {
  suggestion best = {NULL, FAR};
  for (int i = 0; known[i]; i++) {
    consider(&best, key, known[i]);
  }
  return best.word ? lua_pushfstring(L, "; did you mean \"%s\"?", best.word) : lua_pushfstring(L, "");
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
  ccl_raise(L, "%s: unknown key \"%.60s\"%s", name, key, ccl_push_suggestion(L, key, known));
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
  suggestion best = {NULL, FAR};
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
