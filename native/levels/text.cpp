#include "character_controller/types.h"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utf8.h>

extern "C" {
#include "levels/text.h"
}

namespace {

bool starts_with(const cc_bytes *file, const char *mark) {
  return std::strncmp(file->data, mark, std::strlen(mark)) == 0;
}

bool decode_utf16(cc_bytes *file, bool big_endian, cc_error *error) {
  size_t count = file->size / 2;
  const auto *bytes = reinterpret_cast<const unsigned char *>(file->data);
  auto *units = reinterpret_cast<uint16_t *>(file->data);
  for (size_t i = 0; i < count; i++) {
    units[i] = static_cast<uint16_t>(bytes[2 * i + !big_endian] << 8 | bytes[2 * i + big_endian]);
  }
  auto *text = static_cast<char *>(std::calloc(3 * count + 1, 1));
  if (!text) {
    return cc_fail(error, "out of memory");
  }
  bool ok = true;
  try {
    file->size = static_cast<size_t>(utf8::utf16to8(units, units + count, text) - text);
  } catch (const utf8::exception &) {
    ok = cc_fail(error, "the UTF-16 text is damaged: it has half of a surrogate pair");
  }
  std::free(file->data);
  file->data = text;
  return ok;
}

} // namespace

bool cc_decode_text(cc_bytes *file, cc_error *error) {
  bool big_endian = starts_with(file, "\xFE\xFF") || file->data[0] == '\0';
  bool little_endian = starts_with(file, "\xFF\xFE") || file->data[1] == '\0';
  if (file->size >= 2 && (big_endian || little_endian) && !decode_utf16(file, big_endian, error)) {
    return false;
  }
  if (starts_with(file, "\xEF\xBB\xBF")) {
    file->size -= 3;
    std::memmove(file->data, file->data + 3, file->size + 1);
  }
  // Padding, and the end-of-file mark of DOS.
  while (file->size > 0 && (file->data[file->size - 1] == '\0' || file->data[file->size - 1] == '\x1A')) {
    file->data[--file->size] = '\0';
  }
  return std::strlen(file->data) == file->size || cc_fail(error, "expected text in UTF-8 or UTF-16, got binary data");
}
