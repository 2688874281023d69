/* What the parts of the glTF reader share. No number from the file is used before it is checked. */
#ifndef CC_LEVELS_GLTF_DOCUMENT_H
#define CC_LEVELS_GLTF_DOCUMENT_H

#include "levels/contents.h"
#include "levels/draco.h"
#include "levels/file.h"
#include "levels/json.h"

/** The bytes of a buffer, or of a view that was decoded. */
typedef struct cc_gltf_buffer {
  cc_bytes bytes;
  char *owned;
} cc_gltf_buffer;

typedef struct cc_gltf {
  const cc_json *root;
  const char *path;
  cc_bytes binary;
  cc_gltf_buffer *buffers; /**< Each is read on first use, so one that holds only textures may be missing. */
  cc_gltf_buffer *decoded_views;
  size_t spare_file_bytes, spare_decoded_bytes;
  uint64_t steps;
  uint32_t *serials; /**< By position index: the value of `serial` when that vertex was last added. */
  size_t serial_capacity;
  uint32_t serial;
  cc_contents *contents;
  cc_error *error;
} cc_gltf;

/** An accessor whose every element is known to lie inside its buffer. */
typedef struct cc_accessor {
  const char *data; /**< NULL means zeros. */
  size_t count, spacing, components, component_type, component_size;
  bool normalized;
  const char *sparse_indices, *sparse_values;
  size_t sparse_count, sparse_index_size;
} cc_accessor;

/** How a node shows its mesh at rest. */
typedef struct cc_gltf_pose {
  const cc_json *weights;     /**< Of the morph targets, or NULL. */
  const cc_placement *joints; /**< Each from the mesh's frame to the scene's. NULL without a skin. */
  size_t joint_count;
} cc_gltf_pose;

static inline const cc_json *cc_gltf_extension(const cc_json *object, const char *name) {
  return cc_json_get(cc_json_get(object, "extensions"), name);
}

/** Puts `list[index]: ` before the error's message and returns false. */
bool cc_gltf_blame(cc_gltf *gltf, const char *list, size_t index);

/** Counts work against the file's limit, as a small file can name the same data over and over. A step is about the
 * reading of one element. */
bool cc_gltf_spend(cc_gltf *gltf, uint64_t steps);

/** Reads a member that is a whole number. If it is absent, `value` stays, or that is an error when `required`. */
bool cc_gltf_size(cc_gltf *gltf, const cc_json *object, const char *key, bool required, size_t *value);

/** The entry of the top-level `list` that `reference` numbers, or NULL with an error. */
const cc_json *cc_gltf_follow(cc_gltf *gltf, const char *list, const cc_json *reference, size_t *index);

/** The bytes of the buffer view that `owner` names, from its `byteOffset` on. `spacing` is set if the view has one. */
bool cc_gltf_view(cc_gltf *gltf, const cc_json *owner, cc_bytes *bytes, size_t *spacing);

/** The path that a percent-encoded relative URI names beside the document, or NULL with an error. The caller frees it.
 */
char *cc_gltf_path_of(cc_gltf *gltf, const char *uri);

/** Fetches every file that `buffers` names into the contents' `wanted_files`. */
void cc_gltf_fetch_buffers(cc_gltf *gltf);

/** Opens the accessor that `reference` numbers, which must have 1, 3, 4 or 16 `components`. */
bool cc_gltf_accessor(cc_gltf *gltf, const cc_json *reference, size_t components, cc_accessor *accessor);

/** The same for an accessor whose elements are attribute `id` of a Draco mesh. */
bool cc_gltf_draco_accessor(cc_gltf *gltf, const cc_json *reference, size_t components, cc_draco_mesh *mesh, size_t id,
                            cc_accessor *accessor);

/** Reads the components of element `index`, which is below the accessor's count. */
void cc_accessor_read(const cc_accessor *accessor, size_t index, double *values);

/** Gives the last node of the contents the `extras` of this entry of `nodes`, if they are wanted and an object. */
bool cc_gltf_add_extras(cc_gltf *gltf, const cc_json *node);

/** Adds the triangles of an entry of `meshes`: in the scene's frame if the pose has joints, and else in its own. */
bool cc_gltf_read_mesh(cc_gltf *gltf, const cc_json *entry, const cc_gltf_pose *pose, cc_level_mesh *mesh);

#endif
