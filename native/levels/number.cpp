#include "levels/number.h"

#include <charconv>
#include <cstring>
#include <fast_float/fast_float.h>

size_t cc_parse_number(const char *text, double *value) {
  const char *start = text + (text[0] == '+' && text[1] != '-');
  fast_float::from_chars_result result =
      fast_float::from_chars(start, start + std::strspn(start, "0123456789.eE+-"), *value);
  return result.ec == std::errc::invalid_argument ? 0 : static_cast<size_t>(result.ptr - text);
}

long cc_parse_hex(const char *text, int count) {
  unsigned long value = 0;
  const char *end = text;
  while (*end && end - text < count) {
    end++;
  }
  return std::from_chars(text, end, value, 16).ptr - text == count ? static_cast<long>(value) : -1;
}
