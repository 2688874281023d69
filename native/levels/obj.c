#include "levels/obj.h"

#include "levels/number.h"
#include "levels/polygon.h"

#include <stdlib.h>
#include <string.h>

enum { QUOTED_LENGTH = 40 };

typedef struct name {
  char *text; /**< NULL until one is read. */
  size_t capacity;
} name;

typedef struct reader {
  const char *word; /**< The current word, `length` bytes long. */
  size_t length;
  size_t line;
  size_t vertices_passed;
  bool has_objects; /**< Groups then only divide the objects, by material or by vertex group. */
  bool is_from_blender;
  cc_level_mesh pool; /**< The vertices of the whole file, and the triangles of the current object. */
  uint32_t *places;   /**< For each of those vertices, its place in the mesh being made. All 0 between meshes. */
  name object, last_name;
  uint16_t material;
  cc_polygon polygon;
  cc_contents *contents;
  cc_error *error;
} reader;

static size_t line_break_length(const char *at) {
  return at[0] == '\r' ? 1 + (at[1] == '\n') : at[0] == '\n';
}

/** Pasted text brings no-break spaces, and joined files bring byte order marks. */
static size_t blank_length(const char *at) {
  if (*at == ' ' || *at == '\t' || *at == '\f' || *at == '\v') {
    return 1;
  }
  if (at[0] == '\xC2' && at[1] == '\xA0') {
    return 2;
  }
  return at[0] == '\xEF' && at[1] == '\xBB' && at[2] == '\xBF' ? 3 : 0;
}

/** The length of a backslash that ends its line, with the line break. */
static size_t continuation_length(const char *at) {
  if (*at != '\\') {
    return 0;
  }
  size_t length = 1 + strspn(at + 1, " \t");
  return line_break_length(at + length) ? length + line_break_length(at + length) : 0;
}

static bool ends_word(const char *at) {
  return !*at || *at == '#' || line_break_length(at) || blank_length(at) || continuation_length(at);
}

/** Moves to the statement's next word, if it has one. */
static bool next_word(reader *obj) {
  const char *at = obj->word + obj->length;
  while (blank_length(at) || continuation_length(at)) {
    obj->line += *at == '\\';
    at += blank_length(at) + continuation_length(at);
  }
  obj->word = at;
  while (!ends_word(at)) {
    at++;
  }
  obj->length = (size_t)(at - obj->word);
  return obj->length > 0;
}

/** A backslash does not continue what is skipped: in a comment or a name it is the end of a Windows path. */
static void next_line(reader *obj) {
  obj->word += strcspn(obj->word, "\r\n");
  obj->word += line_break_length(obj->word);
  obj->length = 0;
  obj->line++;
}

static bool word_is(const reader *obj, const char *keyword) {
  return obj->length == strlen(keyword) && memcmp(obj->word, keyword, obj->length) == 0;
}

static bool refuse_word(reader *obj, const char *wanted) {
  int shown = obj->length < QUOTED_LENGTH ? (int)obj->length : QUOTED_LENGTH;
  return cc_fail(obj->error, "expected %s, got '%.*s'", wanted, shown, obj->word);
}

/** Names such as `Material #25` and `#lava` are common, so after a name only a `#` on its own starts a comment. */
static bool ends_name(const char *at) {
  bool starts_comment = blank_length(at) && at[blank_length(at)] == '#' && ends_word(at + blank_length(at) + 1);
  return !*at || line_break_length(at) || starts_comment;
}

/** Reads the rest of the line into `last_name`, without the blanks around it. */
static bool read_name(reader *obj) {
  const char *start = obj->word + obj->length;
  while (blank_length(start) && !ends_name(start)) {
    start += blank_length(start);
  }
  const char *end = start;
  for (const char *at = start; !ends_name(at);) {
    if (blank_length(at)) {
      at += blank_length(at);
    } else {
      end = ++at;
    }
  }
  size_t length = (size_t)(end - start);
  char *text = cc_grow(obj->last_name.text, &obj->last_name.capacity, length + 1, 1, obj->error);
  if (!text) {
    return false;
  }
  obj->last_name.text = memcpy(text, start, length);
  text[length] = '\0';
  return true;
}

static double reach(cc_vec3 vertex) {
  return cc_max(fabs(vertex.x), cc_max(fabs(vertex.y), fabs(vertex.z)));
}

static bool read_vertex(reader *obj) {
  double xyz[3] = {0};
  for (int i = 0; i < 3; i++) {
    if (!next_word(obj)) {
      return cc_fail(obj->error, "expected 3 coordinates in a vertex, got %d", i);
    }
    if (cc_parse_number(obj->word, &xyz[i]) != obj->length || !isfinite(xyz[i])) {
      return refuse_word(obj, "a finite number such as -1.5");
    }
  }
  cc_vec3 vertex = cc_vec(xyz[0], xyz[1], xyz[2]);
  if (reach(vertex) > reach(obj->contents->farthest_vertex)) {
    obj->contents->farthest_vertex = vertex;
    obj->contents->farthest_line = obj->line;
  }
  return cc_level_add_vertex(&obj->pool, vertex, obj->error);
}

static bool read_corner(reader *obj) {
  double index = 0;
  size_t length = cc_parse_number(obj->word, &index);
  if (length == 0 || index != floor(index) || (length < obj->length && obj->word[length] != '/')) {
    return refuse_word(obj, "a vertex index");
  }
  size_t count = index < 0 ? obj->vertices_passed : obj->pool.vertex_count;
  if (index == 0 || fabs(index) > (double)count) {
    return cc_fail(obj->error, "vertex index %.0f is out of range: there are %zu vertices", index, count);
  }
  return cc_polygon_add_corner(&obj->polygon, (uint32_t)(index < 0 ? (double)count + index : index - 1), obj->error);
}

static bool read_face(reader *obj) {
  while (next_word(obj)) {
    if (!read_corner(obj)) {
      return false;
    }
  }
  if (obj->polygon.count < 3) {
    return cc_fail(obj->error, "expected 3 or more corners in a face, got %zu", obj->polygon.count);
  }
  size_t first = obj->pool.triangle_count;
  bool ok = cc_polygon_triangulate(&obj->polygon, &obj->pool, obj->error);
  cc_level_set_material(&obj->pool, first, obj->material);
  return ok;
}

static int compare_indices(const void *a, const void *b) {
  return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

/** Lists the vertices that the current object uses, in the order of the file. Returns how many there are. */
static size_t list_used_vertices(reader *obj, uint32_t *used) {
  size_t count = 0;
  for (size_t i = 0; i < 3 * obj->pool.triangle_count; i++) {
    uint32_t vertex = obj->pool.triangles[i / 3][i % 3];
    if (obj->places[vertex] == 0) {
      obj->places[vertex] = 1;
      used[count++] = vertex;
    }
  }
  qsort(used, count, sizeof *used, compare_indices);
  return count;
}

/** Moves the pool's triangles to an empty mesh, with copies of their vertices. */
static bool take_triangles(reader *obj, cc_level_mesh *mesh) {
  cc_level_mesh *pool = &obj->pool;
  uint32_t *used = malloc(3 * pool->triangle_count * sizeof *used);
  if (!used) {
    return cc_fail(obj->error, "out of memory");
  }
  size_t count = list_used_vertices(obj, used);
  for (size_t i = 0; i < count; i++) {
    obj->places[used[i]] = (uint32_t)i;
  }
  for (size_t i = 0; i < 3 * pool->triangle_count; i++) {
    uint32_t *corner = &pool->triangles[i / 3][i % 3];
    *corner = obj->places[*corner];
  }
  *mesh = (cc_level_mesh){.triangles = pool->triangles,
                          .materials = pool->materials,
                          .triangle_count = pool->triangle_count,
                          .triangle_capacity = pool->triangle_capacity};
  *pool = (cc_level_mesh){
      .vertices = pool->vertices, .vertex_count = pool->vertex_count, .vertex_capacity = pool->vertex_capacity};
  bool ok = true;
  for (size_t i = 0; ok && i < count; i++) {
    obj->places[used[i]] = 0;
    ok = cc_level_add_vertex(mesh, pool->vertices[used[i]], obj->error);
  }
  free(used);
  return ok;
}

static bool end_object(reader *obj) {
  if (obj->pool.triangle_count == 0) {
    return true;
  }
  cc_level_mesh mesh = {0};
  size_t place = 0;
  bool ok = take_triangles(obj, &mesh) && cc_contents_add_mesh(obj->contents, &mesh, &place, obj->error) &&
            cc_contents_add_node(obj->contents, obj->object.text, place, place, &CC_UNMOVED, obj->error);
  cc_level_mesh_free(&mesh);
  return ok;
}

static bool start_object(reader *obj) {
  if (!read_name(obj)) {
    return false;
  }
  /* Some exporters name the group again at each change of material. */
  if (!obj->has_objects && obj->object.text && strcmp(obj->object.text, obj->last_name.text) == 0) {
    return true;
  }
  if (!end_object(obj)) {
    return false;
  }
  name ended = obj->object;
  obj->object = obj->last_name;
  obj->last_name = ended;
  /* A material lasts until the next, but Blender writes none for an object that has none. */
  if (obj->is_from_blender && obj->has_objects) {
    obj->material = CC_NO_MATERIAL;
  }
  return true;
}

static bool vertex_pass(reader *obj) {
  if (word_is(obj, "surf")) {
    return cc_fail(obj->error, "free-form surfaces are not supported: export the level as polygons");
  }
  obj->has_objects |= word_is(obj, "o");
  return !word_is(obj, "v") || read_vertex(obj);
}

static bool face_pass(reader *obj) {
  if (word_is(obj, "usemtl")) {
    return read_name(obj) && cc_contents_add_material(obj->contents, obj->last_name.text, &obj->material, obj->error);
  }
  if (word_is(obj, obj->has_objects ? "o" : "g")) {
    return start_object(obj);
  }
  obj->vertices_passed += word_is(obj, "v");
  return !word_is(obj, "f") || read_face(obj);
}

static bool run_pass(reader *obj, const char *text, bool (*read_statement)(reader *)) {
  obj->line = 1;
  for (obj->word = text; *obj->word; next_line(obj)) {
    if (next_word(obj) && !read_statement(obj)) {
      return false;
    }
  }
  return true;
}

static bool read_objects(reader *obj, const char *text) {
  obj->places = calloc(obj->pool.vertex_count + 1, sizeof *obj->places);
  if (!obj->places) {
    return cc_fail(obj->error, "out of memory");
  }
  return run_pass(obj, text, face_pass) && end_object(obj);
}

bool cc_read_obj(const char *text, cc_contents *contents, cc_error *error) {
  reader obj = {.material = CC_NO_MATERIAL, .contents = contents, .error = error};
  obj.is_from_blender = strncmp(text, "# Blender", strlen("# Blender")) == 0;
  /* Two passes, because a face may come before its vertices. */
  bool ok = run_pass(&obj, text, vertex_pass) && read_objects(&obj, text);
  cc_level_mesh_free(&obj.pool);
  free(obj.places);
  free(obj.object.text);
  free(obj.last_name.text);
  free(obj.polygon.corners);
  return ok || cc_blame(error, "line %zu: ", obj.line);
}
