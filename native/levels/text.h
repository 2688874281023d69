/* The encodings of a level's text. */
#ifndef CC_LEVELS_TEXT_H
#define CC_LEVELS_TEXT_H

#include "levels/file.h"

/** Turns a file that has been read into a string without a byte order mark. UTF-16, which is known by that mark or by a
 * zero in its first two bytes, becomes UTF-8. All else keeps its bytes. Refuses binary data. */
bool cc_decode_text(cc_bytes *file, cc_error *error);

#endif
