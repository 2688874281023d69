/* The bodies of a snapshot, as bytes and as they are read from those.
 *
 * The bytes hold the count of made-up ids, then the bodies in order of id, and then the geometry that is carried. A
 * body has its id, as the part that differs from the last; the number of its design, which follows if it is new; and
 * what it has of a pose, a velocity, a course and the engine's memory. */
#ifndef CC_WORLD_SNAPSHOT_H
#define CC_WORLD_SNAPSHOT_H

#include "character_controller/saving.h"
#include "world/design.h"

/** A design names a hull, mesh or heightfield by its digest. The geometry is carried too, in so many numbers at most,
 * for a world that never had it: that of bodies added in play as far as it fits, and that of the level if all of its
 * small shapes do. */
enum { CC_MOST_CARRIED_OF_PLAY = 8192, CC_MOST_CARRIED_OF_LEVEL = 1024 };

typedef enum cc_snapshot_use {
  CC_FOR_HASH,     /* Only what equal worlds agree on. It cannot be read. */
  CC_FOR_RESTORE,  /* The bodies that roll back. */
  CC_FOR_RECORDING /* Also those that move and do not roll back, as a replay must start with them. */
} cc_snapshot_use;

/** One body of a snapshot. */
typedef struct cc_body_record {
  const char *id;
  const cc_design *design;
  cc_saved_body saved;
  cc_quat given_rotation; /* What `saved.now.rotation` is the unit form of. */
  uint32_t first_place;   /* With a made-up id: see `cc_recipe`. */
  cc_unpacker memory;     /* Once it has been read: for `cc_unpack_memory`, or empty. */
} cc_body_record;

/** Writes the bodies of a snapshot one by one. Start with `use` and zeros. */
typedef struct cc_snapshot_writer {
  cc_snapshot_use use;
  cc_packer out;
  cc_packer design; /* The one in hand. */
  struct cc_written_design *designs;
  size_t design_count, design_capacity;
  char last_id[CC_MAX_ID_LENGTH + 1];
} cc_snapshot_writer;

/** `made_up_ids` may be NULL, if that is not known. */
void cc_snapshot_begin(cc_snapshot_writer *writer, size_t body_count, const uint64_t *made_up_ids);

/** In order of id. */
void cc_snapshot_write(cc_snapshot_writer *writer, const cc_body_record *record, const cc_engine_memory *memory);

/** Writes a whole world. The bytes are `writer->out`, unless that has failed. */
void cc_snapshot_write_world(cc_snapshot_writer *writer, const cc_world *world);
void cc_snapshot_writer_free(cc_snapshot_writer *writer);

typedef struct cc_carried_geometry {
  uint64_t digest;
  cc_unpacker bytes;
} cc_carried_geometry;

/** What has been read. It points into the bytes. */
typedef struct cc_snapshot {
  cc_body_record *records;
  cc_design *designs;
  cc_carried_geometry *carried;
  size_t record_count, design_count, carried_count;
  bool counts_made_up_ids;
  uint64_t made_up_ids;
  cc_packer ids;
} cc_snapshot;

/** Reads and checks any bytes. An error goes after the name of the bodies. Free the snapshot even if this fails. */
bool cc_snapshot_read(cc_snapshot *snapshot, const void *bytes, size_t size, cc_error *error);
void cc_snapshot_free(cc_snapshot *snapshot);

void cc_unpack_memory(cc_unpacker *from, cc_engine_memory *memory);

#endif
