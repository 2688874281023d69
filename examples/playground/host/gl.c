#include "gl.h"

#include <SDL.h>
#include <string.h>

HostGl gl;

const char *host_load_gl(void) {
#define HOST_GL_ENTRY(name, type) {"gl" #name, &gl.name},
  const struct {
    const char *name;
    void *slot;
  } entries[] = {HOST_GL_FUNCTIONS(HOST_GL_ENTRY)};
  for (size_t i = 0; i < SDL_arraysize(entries); i++) {
    void *address = SDL_GL_GetProcAddress(entries[i].name);
    if (!address)
      return entries[i].name;
    memcpy(entries[i].slot, &address, sizeof address);
  }
  return NULL;
}

void host_new_buffer(GLuint *buffer, int first, const int *sizes, int count, int divisor) {
  gl.GenBuffers(1, buffer);
  gl.BindBuffer(GL_ARRAY_BUFFER, *buffer);
  size_t row_bytes = 0, offset = 0;
  for (int i = 0; i < count; i++)
    row_bytes += sizes[i] * sizeof(float);
  for (int i = 0; i < count; i++) {
    gl.EnableVertexAttribArray(first + i);
    gl.VertexAttribDivisor(first + i, divisor);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
    gl.VertexAttribPointer(first + i, sizes[i], GL_FLOAT, GL_FALSE, (GLsizei)row_bytes, (const void *)offset);
    offset += sizes[i] * sizeof(float);
  }
}

void host_new_vertex_array(GLuint *array, GLuint *buffer, const int *sizes, int count) {
  gl.GenVertexArrays(1, array);
  gl.BindVertexArray(*array);
  host_new_buffer(buffer, 0, sizes, count, 0);
}

GLuint host_new_texture(int unit) {
  GLuint texture;
  glGenTextures(1, &texture);
  gl.ActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return texture;
}
