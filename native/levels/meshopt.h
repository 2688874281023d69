/* Buffer views that meshopt compressed, decoded by meshoptimizer if the build has it. */
#ifndef CC_LEVELS_MESHOPT_H
#define CC_LEVELS_MESHOPT_H

#include "levels/file.h"

typedef struct cc_meshopt_stream {
  cc_bytes bytes;
  const char *mode, *filter; /**< As glTF names them. No filter is "". */
  size_t count, element_size;
} cc_meshopt_stream;

/** Whether this build has a decoder for the stream's version. */
bool cc_meshopt_is_supported(const cc_meshopt_stream *stream, cc_error *error);

/** Writes `count` elements to `out`. */
bool cc_meshopt_decode(const cc_meshopt_stream *stream, char *out, cc_error *error);

#endif
