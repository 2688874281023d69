/* Level files (OBJ, glTF and GLB): as scenes of bodies and markers, and as single meshes.
 *
 * Errors name the file. In a build without CC_BUILD_LEVELS, whatever would read one fails and says so. */
#ifndef CHARACTER_CONTROLLER_LEVELS_H
#define CHARACTER_CONTROLLER_LEVELS_H

#include "character_controller/shapes.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A host's own way to files, such as an archive. It is called only on the thread of the call that it was given to, and
 * only until that returns. */
typedef struct cc_file_reader {
  /** Points `*data` at the `*size` bytes of a file, which must last until `release`, or without one until the next read
   * or the end of the call. Or it returns false, and may put the cause in `error`, which is never NULL. */
  bool (*read)(void *context, const char *path, const void **data, size_t *size, cc_error *error);
  /** Gets back what each read gave, once that is copied. May be NULL. */
  void (*release)(void *context, const void *data, size_t size);
  void *context;
} cc_file_reader;

/** Zero the fields that you do not set. */
typedef struct cc_level_file {
  const char *path; /**< UTF-8. Its extension tells the format. */
  const void *data; /**< Unless NULL, `size` bytes that are read in place of the file. */
  size_t size;
  bool z_up;             /**< The file's (x, y, z) becomes (x, z, -y). */
  cc_file_reader reader; /**< Unless its `read` is NULL, it gives the file and those that the file names. */
} cc_level_file;

/** Every triangle of a file, with `scale` metres to its unit. May run on any thread. */
CC_API bool cc_level_triangles(const cc_level_file *file, double scale, cc_triangles *triangles, cc_error *error);

/** One mesh of every triangle of a file, with its materials. Of `def`, which may be NULL, only `scale` and `surfaces`
 * count. May run on any thread. */
CC_API cc_shared_shape *cc_shape_load(const cc_level_file *file, const cc_body_def *def, cc_error *error);

/** The same, but it only copies its arguments, and reads and builds on another thread as `cc_shape_start` does. A
 * `reader` is asked for the files before this returns. */
CC_API cc_shared_shape *cc_shape_start_loading(const cc_level_file *file, const cc_body_def *def, cc_error *error);

/** A node that is about to become a body. */
typedef struct cc_level_node {
  const char *name;             /**< As the file has it. NULL when it has none. */
  const cc_value *extras;       /**< All of them, or NULL. */
  const char *const *materials; /**< Those that its mesh uses. */
  size_t material_count, triangle_count;
} cc_level_node;

typedef enum cc_node_verdict { CC_NODE_KEEP, CC_NODE_LEAVE_OUT, CC_NODE_FAIL } cc_node_verdict;

/** May change the node's body in `def`. That is a mesh with no `vertices` and no `shared`, which stands for the node's
 * own mesh; a hull with neither stands for its convex hull. What `def` is made to point to must last until the next
 * call or the end of the read. With CC_NODE_FAIL, it fills `error`, and the read fails. */
typedef cc_node_verdict cc_node_editor(void *context, const cc_level_node *node, cc_body_def *def, cc_error *error);

/** Start from `cc_level_defaults`. */
typedef struct cc_level_options {
  double scale; /**< Metres to a unit of the file. */
  cc_vec3 position;
  cc_quat rotation;
  const char *prefix; /**< Goes before each id. May be NULL. */
  const cc_material_surface *surfaces;
  size_t surface_count;
  cc_node_editor *body;                             /**< May be NULL, as may the next. */
  void (*on_file)(void *context, const char *path); /**< Is told of each file just before it is opened. */
  void *context;                                    /**< For both. */
} cc_level_options;

/** A node without a mesh, in world space. */
typedef struct cc_marker {
  const char *name;
  cc_vec3 position;
  cc_quat rotation;
  double yaw;           /**< Of its -Z, in degrees about +Y. */
  const cc_value *user; /**< Its extras, or NULL. */
} cc_marker;

/** The bodies and markers of one read of a file. What it gives out lasts until it is freed or replaced. */
typedef struct cc_level cc_level;

/** What the last call that added, replaced or removed a level did to one of its bodies. */
typedef enum cc_level_change {
  CC_LEVEL_UNTOUCHED,
  CC_LEVEL_ADDED,
  CC_LEVEL_CHANGED, /**< A new body has taken the place of the old one with its id. */
  CC_LEVEL_REMOVED
} cc_level_change;

CC_API cc_level_options cc_level_defaults(void);

/** Reads a file and builds its shapes. It needs no world, and may run on any thread. `options` may be NULL. */
CC_API cc_level *cc_level_read(const cc_level_file *file, const cc_level_options *options, cc_error *error);

/** Adds all of the level's bodies, or none. A level is in one world at a time: to use it in another, remove it before
 * its world is freed. */
CC_API bool cc_world_add_level(cc_world *world, cc_level *level, cc_error *error);

/** Puts `newer` in the place of `older`, which is in this world, or changes nothing. A body whose definition is the
 * same in both is left as it is, or stays away if it was removed. So is a body that is not the level's own, but has
 * taken one of its ids. */
CC_API bool cc_world_replace_level(cc_world *world, cc_level *older, cc_level *newer, cc_error *error);

/** Removes those of the level's own bodies that are still there. Does nothing unless the level is in this world. */
CC_API void cc_world_remove_level(cc_world *world, cc_level *level);

/** Its bodies stay in their world, which may have been freed already. It may be NULL. */
CC_API void cc_level_release(cc_level *level);

/** Bodies are numbered from 0 in the order of their ids, and markers in that of their names. Past the end is NULL. */
CC_API size_t cc_level_body_count(const cc_level *level);
CC_API const cc_body_def *cc_level_body_at(const cc_level *level, size_t index);
CC_API cc_level_change cc_level_change_at(const cc_level *level, size_t index);
CC_API size_t cc_level_marker_count(const cc_level *level);
CC_API const cc_marker *cc_level_marker_at(const cc_level *level, size_t index);

/** The marker of this name, or NULL. */
CC_API const cc_marker *cc_level_find_marker(const cc_level *level, const char *name);

#ifdef __cplusplus
}
#endif

#endif
