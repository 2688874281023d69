/* meshoptimizer checks the stream, but only asserts that the sizes suit the mode and the filter. */
#include "levels/meshopt.h"

#ifdef CC_HAS_MESHOPT

#include <meshoptimizer.h>
#include <string.h>

enum {
  MAX_ATTRIBUTE_SIZE = 256,
  SECOND_ATTRIBUTE_FORMAT = 0xA1, /**< The first byte of the attributes that only KHR_meshopt_compression allows. */
  FIRST_RELEASE_WITH_IT = 230
};

typedef int decoder(void *out, size_t count, size_t size, const unsigned char *stream, size_t stream_size);
typedef void filter(void *elements, size_t count, size_t size);

static decoder *find_decoder(const cc_meshopt_stream *stream) {
  size_t size = stream->element_size;
  if (strcmp(stream->mode, "ATTRIBUTES") == 0) {
    return size > 0 && size % 4 == 0 && size <= MAX_ATTRIBUTE_SIZE ? meshopt_decodeVertexBuffer : NULL;
  }
  if (size != 2 && size != 4) {
    return NULL;
  }
  if (strcmp(stream->mode, "TRIANGLES") == 0) {
    return stream->count % 3 == 0 ? meshopt_decodeIndexBuffer : NULL;
  }
  return strcmp(stream->mode, "INDICES") == 0 ? meshopt_decodeIndexSequence : NULL;
}

static filter *find_filter(const cc_meshopt_stream *stream) {
  size_t size = stream->element_size;
  if (strcmp(stream->mode, "ATTRIBUTES") != 0) {
    return NULL;
  }
  if (strcmp(stream->filter, "OCTAHEDRAL") == 0) {
    return size == 4 || size == 8 ? meshopt_decodeFilterOct : NULL;
  }
  if (strcmp(stream->filter, "QUATERNION") == 0) {
    return size == 8 ? meshopt_decodeFilterQuat : NULL;
  }
  return strcmp(stream->filter, "EXPONENTIAL") == 0 ? meshopt_decodeFilterExp : NULL;
}

bool cc_meshopt_is_supported(const cc_meshopt_stream *stream, cc_error *error) {
  bool is_newer = stream->bytes.size > 0 && (unsigned char)stream->bytes.data[0] == SECOND_ATTRIBUTE_FORMAT;
  return !is_newer || MESHOPTIMIZER_VERSION >= FIRST_RELEASE_WITH_IT ||
         cc_fail(error, "this meshopt data needs meshoptimizer 0.23: build with it, or export the level with "
                        "EXT_meshopt_compression");
}

bool cc_meshopt_decode(const cc_meshopt_stream *stream, char *out, cc_error *error) {
  decoder *decode = find_decoder(stream);
  filter *unfilter = find_filter(stream);
  if (!decode) {
    return cc_fail(error, "meshopt has no mode '%.20s' for %zu elements of %zu bytes", stream->mode, stream->count,
                   stream->element_size);
  }
  if (!unfilter && stream->filter[0] && strcmp(stream->filter, "NONE") != 0) {
    return cc_fail(error, "meshopt has no filter '%.20s' for %s of %zu bytes", stream->filter, stream->mode,
                   stream->element_size);
  }
  const unsigned char *bytes = (const unsigned char *)stream->bytes.data;
  if (decode(out, stream->count, stream->element_size, bytes, stream->bytes.size) != 0) {
    return cc_fail(error, "cannot decode the meshopt data: it is damaged or cut short");
  }
  if (unfilter) {
    unfilter(out, stream->count, stream->element_size);
  }
  return true;
}

#else

bool cc_meshopt_is_supported(const cc_meshopt_stream *stream, cc_error *error) {
  (void)stream;
  return cc_fail(error,
                 "this build has no meshopt decoder: build with libmeshoptimizer-dev, or export the level without "
                 "compression");
}

bool cc_meshopt_decode(const cc_meshopt_stream *stream, char *out, cc_error *error) {
  (void)out;
  return cc_meshopt_is_supported(stream, error);
}

#endif
