/* Draco-compressed meshes, decoded by libdraco if the build has it. */
#ifndef CC_LEVELS_DRACO_H
#define CC_LEVELS_DRACO_H

#include "character_controller/types.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The types of a number in a buffer, as glTF numbers them. */
typedef enum cc_component_type {
  CC_BYTE = 5120,
  CC_UNSIGNED_BYTE,
  CC_SHORT,
  CC_UNSIGNED_SHORT,
  CC_UNSIGNED_INT = 5125,
  CC_FLOAT
} cc_component_type;

typedef struct cc_draco_stream {
  const char *data;
  size_t size;
  size_t vertex_count, triangle_count; /**< What the file says of it. More are refused before they cost anything. */
  size_t *spare_bytes;                 /**< What decoding may take. The stream's share is subtracted. */
} cc_draco_stream;

typedef struct cc_draco_mesh cc_draco_mesh;

bool cc_has_draco(void);

/** A mesh of exactly `triangle_count` triangles, or NULL with an error. */
cc_draco_mesh *cc_draco_decode(const cc_draco_stream *stream, cc_error *error);

size_t cc_draco_vertex_count(const cc_draco_mesh *mesh);

/** Three 32-bit indices for each triangle. */
const char *cc_draco_indices(const cc_draco_mesh *mesh);

/** The packed values of attribute `id` for each vertex, which the mesh owns. NULL with an error. */
const char *cc_draco_attribute(cc_draco_mesh *mesh, size_t id, cc_component_type type, size_t components,
                               cc_error *error);

/** Takes NULL too. */
void cc_draco_free(cc_draco_mesh *mesh);

#ifdef __cplusplus
}
#endif

#endif
