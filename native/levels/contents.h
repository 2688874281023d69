/* What a level file holds, as every reader gives it: meshes, and the nodes that place them. */
#ifndef CC_LEVELS_CONTENTS_H
#define CC_LEVELS_CONTENTS_H

#include "character_controller/traits.h"
#include "levels/file.h"
#include "levels/mesh.h"

#define CC_NO_MESH SIZE_MAX
#define CC_MAX_FILE_NODES 1000000 /**< in one file, where each instance of a node counts */

typedef struct cc_file_node {
  char *name;             /**< As the file has it, so it may repeat. NULL when it has none. */
  size_t number;          /**< In the file's list of nodes, or among an OBJ's objects. Its instances share it. */
  size_t mesh;            /**< A place in `meshes`, or CC_NO_MESH. */
  cc_placement placement; /**< In the file's own axes and units, with those of its parents applied. */
  cc_value *extras;       /**< From `cc_value_copy`, or NULL. */
  bool is_instance;       /**< Its name and extras belong to the node before it. */
} cc_file_node;

/** Zeroed, it is empty. It owns all that it points to. */
typedef struct cc_contents {
  cc_file_node *nodes; /**< In the order in which the scene is walked. */
  size_t node_count, node_capacity;
  cc_level_mesh *meshes; /**< Each in its own frame, with a place in `materials` for each triangle. */
  size_t mesh_count, mesh_capacity;
  size_t vertex_count, triangle_count; /**< Of all the meshes, each counted once. The limits of one mesh apply. */
  char **materials;                    /**< No two are alike. */
  size_t material_count, material_capacity;
  uint16_t *materials_by_name; /**< Their places, sorted. */
  bool has_too_many_materials; /**< Those past CC_MAX_MATERIALS read as none. Plain triangles do without them. */
  cc_vec3 farthest_vertex;     /**< Of an OBJ, whose line is named when a scale leaves it past the limit. */
  size_t farthest_line;
  size_t label_bytes, last_label_bytes; /**< Of the names and extras of all nodes and instances, and of the last. */
  /* The caller may set these before the read. */
  bool wants_extras;                                /**< Plain triangles do without them, and without their limits. */
  void (*on_file)(void *context, const char *path); /**< Is told of each file just before it is opened. */
  void *context;
  cc_file_source source;
  cc_fetched_file **wanted_files; /**< Unless NULL, a read only fetches the files that it names into this list. */
} cc_contents;

/** Reads the file at `path`, or `data` in its place unless that is NULL. May run on any thread. The caller frees the
 * contents, after a failure too. An error gives the cause, without the path. */
bool cc_contents_read(const char *path, const void *data, size_t size, cc_contents *contents, cc_error *error);

/** Fetches through the file's reader all that a read of it may ask for. A fault shows only in that read. */
cc_fetched_file *cc_contents_fetch(const cc_level_file *file);

/** What takes a file's axes and units to metres with +Y up. */
cc_placement cc_file_placement(double scale, bool z_up);

/** Fills an empty mesh with the triangles of every node, under `placement`. Its materials are places in those of the
 * contents. No triangles is an error. The caller frees the mesh, after a failure too. */
bool cc_contents_flatten(const cc_contents *contents, const cc_placement *placement, cc_level_mesh *mesh,
                         cc_error *error);

void cc_contents_free(cc_contents *contents);

/** The length of a name that is cut to at most this many bytes, 3 or more: between characters, if it is UTF-8. */
size_t cc_cut_length(const char *name, size_t most);

/* For the readers. */

/** Whether this many more nodes, vertices and triangles stay within the limits. Ask before the memory is spent. */
bool cc_contents_has_room(const cc_contents *contents, size_t nodes, size_t vertices, size_t triangles,
                          cc_error *error);

/** Adds a node without extras, and copies its name, for which NULL and "" mean none. The node stays where it is until
 * the next is added. NULL on failure. */
cc_file_node *cc_contents_add_node(cc_contents *contents, const char *name, size_t number, size_t mesh,
                                   const cc_placement *placement, cc_error *error);

/** Gives the last node a copy of these extras. */
bool cc_contents_add_extras(cc_contents *contents, const cc_value *extras, cc_error *error);

/** Repeats the last node in another place. */
bool cc_contents_add_instance(cc_contents *contents, const cc_placement *placement, cc_error *error);

/** Call it just before opening a file. */
void cc_contents_announce_file(const cc_contents *contents, const char *path);

/** Takes the mesh over and leaves it empty, after a failure too. */
bool cc_contents_add_mesh(cc_contents *contents, cc_level_mesh *mesh, size_t *place, cc_error *error);

/** Finds the material of this name, or adds it. NULL and "" give CC_NO_MATERIAL. A name is cut to CC_MAX_ID_LENGTH
 * bytes. */
bool cc_contents_add_material(cc_contents *contents, const char *name, uint16_t *place, cc_error *error);

#endif
