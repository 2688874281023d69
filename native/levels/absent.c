/* What stands in for the readers in a build without them. */
#include "levels/contents.h"

bool cc_contents_read(const char *path, const void *data, size_t size, cc_contents *contents, cc_error *error) {
  (void)path;
  (void)data;
  (void)size;
  (void)contents;
  return cc_fail(error,
                 "this build reads no level files: install RapidJSON, libb64, fast_float and UTF8-CPP, and build "
                 "with CC_BUILD_LEVELS on");
}

cc_fetched_file *cc_contents_fetch(const cc_level_file *file) {
  (void)file;
  return NULL;
}
