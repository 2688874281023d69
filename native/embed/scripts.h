/* The Lua modules' text. The build writes the table from lua/. */
#ifndef CC_EMBED_SCRIPTS_H
#define CC_EMBED_SCRIPTS_H

#include <stddef.h>

typedef struct cc_script {
  const char *module;
  const char *chunk_name; /* Shaped like a path: base/check.lua tells the library's frames by their folder. */
  const unsigned char *text;
  size_t size;
} cc_script;

/** Ends with a NULL `module`. */
extern const cc_script cc_scripts[];

#endif
