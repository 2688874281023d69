/* The glTF 2 and GLB reader. */
#ifndef CC_LEVELS_GLTF_H
#define CC_LEVELS_GLTF_H

#include "levels/contents.h"
#include "levels/file.h"

/** Reads the default scene of the file at `path`, and overwrites `json`. `binary` is a GLB's chunk, or empty. */
bool cc_read_gltf(const char *path, char *json, cc_bytes binary, cc_contents *contents, cc_error *error);

/** The same for a GLB container. Overwrites `file`, and the byte after it. */
bool cc_read_glb(const char *path, cc_bytes file, cc_contents *contents, cc_error *error);

#endif
