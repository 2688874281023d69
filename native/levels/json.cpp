/* RapidJSON parses. Its own tree has no limits and looks through an object's keys one by one, so we keep ours. */
#include "levels/json.h"

#include "levels/number.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>
#include <utility>
#include <vector>

extern "C" {
#include "world/error.h"
}

namespace {

constexpr int MAX_DEPTH = 128, MAX_VALUES = 20000000;

bool key_less(const cc_json &a, const cc_json &b) {
  return std::strcmp(a.key, b.key) < 0;
}

/** Counts lines as it goes, as parsing in place overwrites them. */
struct Text : rapidjson::InsituStringStream {
  using rapidjson::InsituStringStream::InsituStringStream;
  size_t line = 1;

  char Take() {
    line += Peek() == '\n';
    return rapidjson::InsituStringStream::Take();
  }
};

struct TreeBuilder : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
  std::vector<cc_json> open; /**< Each container that has not ended, followed by its items so far. */
  const char *key = nullptr;
  int depth = 0, values = 0;

  ~TreeBuilder() {
    std::for_each(open.begin(), open.end(), [](cc_json &value) { cc_json_free(&value); });
  }

  cc_json &add(cc_json_type type) {
    values++;
    return open.emplace_back(cc_json{type, 0, std::exchange(key, nullptr), {}});
  }

  bool within_limits() const {
    return depth <= MAX_DEPTH && values <= MAX_VALUES;
  }

  bool start(cc_json_type type) {
    add(type).items = nullptr;
    depth++;
    return within_limits();
  }

  bool Null() {
    add(CC_JSON_NULL);
    return within_limits();
  }
  bool Bool(bool truth) {
    add(CC_JSON_BOOLEAN).boolean = truth;
    return within_limits();
  }
  bool String(const char *text, size_t, bool) {
    add(CC_JSON_STRING).string = const_cast<char *>(text);
    return within_limits();
  }
  bool Key(const char *text, size_t, bool) {
    key = text;
    return true;
  }
  bool StartArray() {
    return start(CC_JSON_ARRAY);
  }
  bool StartObject() {
    return start(CC_JSON_OBJECT);
  }

  bool RawNumber(const char *text, size_t length, bool) {
    cc_json &number = add(CC_JSON_INTEGER);
    std::from_chars_result whole = std::from_chars(text, text + length, number.integer);
    if (whole.ec != std::errc() || whole.ptr != text + length) {
      number.type = CC_JSON_REAL;
      cc_parse_number(text, &number.real);
    }
    return within_limits();
  }

  bool EndArray(uint32_t count) {
    cc_json &container = open[open.size() - count - 1];
    if (count > 0) {
      container.items = new cc_json[count];
      container.count = count;
      std::copy(open.end() - count, open.end(), container.items);
      open.resize(open.size() - count);
    }
    depth--;
    return true;
  }

  bool EndObject(uint32_t count) {
    std::stable_sort(open.end() - count, open.end(), key_less);
    return EndArray(count);
  }
};

} // namespace

/* RapidJSON finds the start of a number only in a stream that it may copy. */
template <> struct rapidjson::StreamTraits<Text> {
  enum { copyOptimization = 1 };
};

bool cc_json_parse(char *text, cc_json *root, cc_error *error) try {
  *root = {};
  Text stream(text);
  TreeBuilder tree;
  rapidjson::ParseResult result =
      rapidjson::Reader().Parse<rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag>(stream, tree);
  if (!tree.within_limits()) {
    return cc_fail(error, "the JSON passes the limit of %d levels or %d values", MAX_DEPTH, MAX_VALUES);
  }
  if (result.IsError()) {
    return cc_fail(error, "line %zu: invalid JSON: %s", stream.line, rapidjson::GetParseError_En(result.Code()));
  }
  std::swap(*root, tree.open.front());
  return true;
} catch (const std::bad_alloc &) {
  return cc_fail(error, "out of memory");
}

void cc_json_free(cc_json *value) {
  if (value->type == CC_JSON_ARRAY || value->type == CC_JSON_OBJECT) {
    std::for_each(value->items, value->items + value->count, [](cc_json &item) { cc_json_free(&item); });
    delete[] value->items;
  }
}

const cc_json *cc_json_get(const cc_json *object, const char *key) {
  if (!object || object->type != CC_JSON_OBJECT) {
    return nullptr;
  }
  cc_json wanted{CC_JSON_NULL, 0, key, {}};
  auto [first, end] = std::equal_range(object->items, object->items + object->count, wanted, key_less);
  return first != end && end[-1].type != CC_JSON_NULL ? end - 1 : nullptr;
}
