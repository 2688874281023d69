/* Numbers in text, whatever locale the host has set. */
#ifndef CC_LEVELS_NUMBER_H
#define CC_LEVELS_NUMBER_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Reads a decimal number such as `-1`, `.5` or `2.e+3`. Returns its length: 0 if there is none. */
size_t cc_parse_number(const char *text, double *value);

/** The value of exactly `count` hexadecimal digits, or -1. */
long cc_parse_hex(const char *text, int count);

#ifdef __cplusplus
}
#endif

#endif
