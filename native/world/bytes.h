/* The forms of numbers that all stored formats share, and that are the same on every machine. */
#ifndef CC_WORLD_BYTES_H
#define CC_WORLD_BYTES_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { CC_LONGEST_VARINT = 10 };

/** Processors differ in the NaN that they make, so all become one. */
static inline uint64_t cc_bits_of(double number) {
  uint64_t bits = 0x7ff8000000000000U;
  if (!isnan(number)) {
    memcpy(&bits, &number, sizeof bits);
  }
  return bits;
}

static inline double cc_double_of(uint64_t bits) {
  double number;
  memcpy(&number, &bits, sizeof number);
  return number;
}

/** Puts the sign in the lowest bit, so that a small negative integer is a small varint. */
static inline uint64_t cc_zigzag(int64_t integer) {
  return integer < 0 ? ~((uint64_t)integer << 1) : (uint64_t)integer << 1;
}

static inline int64_t cc_unzigzag(uint64_t bits) {
  return bits & 1 ? -(int64_t)(bits >> 1) - 1 : (int64_t)(bits >> 1);
}

/** The lowest `size` bytes, lowest first. */
static inline void cc_write_fixed(unsigned char *to, uint64_t bits, size_t size) {
  for (size_t i = 0; i < size; i++) {
    to[i] = (unsigned char)(bits >> (8 * i));
  }
}

static inline uint64_t cc_read_fixed(const unsigned char *from, size_t size) {
  uint64_t bits = 0;
  for (size_t i = 0; i < size; i++) {
    bits |= (uint64_t)from[i] << (8 * i);
  }
  return bits;
}

/** 7 bits a byte, lowest first. Returns how many bytes that took. */
static inline size_t cc_write_varint(unsigned char *to, uint64_t number) {
  size_t size = 0;
  for (; number > 0x7f; number >>= 7) {
    to[size++] = (unsigned char)(number | 0x80);
  }
  to[size] = (unsigned char)number;
  return size + 1;
}

/** Returns how many bytes it took; 0 if it goes on past `size` bytes, or past 64 bits. */
static inline size_t cc_read_varint(const unsigned char *from, size_t size, uint64_t *number) {
  *number = 0;
  for (size_t i = 0; i < size && (i < CC_LONGEST_VARINT - 1 || from[i] <= 1); i++) {
    *number |= (uint64_t)(from[i] & 0x7f) << (7 * i);
    if (from[i] < 0x80) {
      return i + 1;
    }
  }
  return 0;
}

#endif
