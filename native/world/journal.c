#include "world/journal.h"

#include "world/definition.h"
#include "world/store.h"

#include <stdlib.h>
#include <string.h>

void cc_journal_open(cc_journal *journal, cc_world *world) {
  *journal = (cc_journal){.world = world, .next = world->journals};
  world->journals = journal;
}

void cc_journal_close(cc_journal *journal) {
  while (journal->first) {
    cc_note_free(cc_journal_take(journal));
  }
  if (journal->world) {
    cc_journal **link = &journal->world->journals;
    while (*link != journal) {
      link = &(*link)->next;
    }
    *link = journal->next;
    journal->world = NULL;
  }
}

cc_note *cc_journal_take(cc_journal *journal) {
  cc_note *note = journal->first;
  if (note) {
    journal->first = note->next;
  }
  return note;
}

void cc_note_free(cc_note *note) {
  if (note) {
    cc_def_free(note->added);
    free(note);
  }
}

/* Copies what the call gave the body, as a later one may change that before the note is read. */
static bool copy_given(cc_note *note, const cc_body *body) {
  const cc_traits *traits = &body->recipe.traits;
  if (note->call == CC_CALL_ADD) {
    cc_body_def def = cc_body_definition(body);
    note->added = cc_def_copy(&def, NULL);
    return note->added != NULL;
  }
  if (note->call == CC_CALL_SET_SURFACE && traits->surface) {
    note->has_trait = true;
    note->trait.surface = *traits->surface;
  } else if (note->call == CC_CALL_SET_VOLUME && traits->volume) {
    note->has_trait = true;
    note->trait.volume = *traits->volume;
  }
  return true;
}

static cc_note *new_note(cc_call call, const cc_body *body, const double *numbers, size_t count) {
  CC_ASSERT(count <= CC_NOTE_NUMBERS);
  size_t id_size = (body ? body->id_length : 0) + 1;
  cc_note *note = malloc(sizeof *note + id_size);
  if (!note) {
    return NULL;
  }
  *note = (cc_note){.call = call, .count = count};
  memcpy(note->id, body ? body->id : "", id_size);
  for (size_t i = 0; i < count; i++) {
    note->numbers[i] = numbers[i];
  }
  if (body && !copy_given(note, body)) {
    free(note);
    return NULL;
  }
  return note;
}

void cc_note_call(cc_world *world, cc_call call, const cc_body *body, const double *numbers, size_t count) {
  if (body && body->character) {
    if (call != CC_CALL_ADD) {
      return;
    }
    call = CC_CALL_ADD_CHARACTER;
  }
  for (cc_journal *journal = world->journals; journal; journal = journal->next) {
    cc_note *note = journal->incomplete ? NULL : new_note(call, body, numbers, count);
    journal->incomplete = !note;
    if (note) {
      *(journal->first ? &journal->last->next : &journal->first) = note;
      journal->last = note;
    }
  }
}

void cc_note_pose(cc_world *world, cc_call call, const cc_body *body, cc_vec3 position, cc_quat rotation) {
  const double pose[] = {position.x, position.y, position.z, rotation.x, rotation.y, rotation.z, rotation.w};
  cc_note_call(world, call, body, pose, sizeof pose / sizeof *pose);
}
