// OpenGL's functions after version 1.1, which have to be looked up at run time.
#ifndef PLAYGROUND_GL_H
#define PLAYGROUND_GL_H

#include <SDL_opengl.h>
#include <stddef.h>

#define HOST_GL_FUNCTIONS(X)                                                                                           \
  X(ActiveTexture, PFNGLACTIVETEXTUREPROC)                                                                             \
  X(AttachShader, PFNGLATTACHSHADERPROC)                                                                               \
  X(BindBuffer, PFNGLBINDBUFFERPROC)                                                                                   \
  X(BindFramebuffer, PFNGLBINDFRAMEBUFFERPROC)                                                                         \
  X(BindRenderbuffer, PFNGLBINDRENDERBUFFERPROC)                                                                       \
  X(BindVertexArray, PFNGLBINDVERTEXARRAYPROC)                                                                         \
  X(BlitFramebuffer, PFNGLBLITFRAMEBUFFERPROC)                                                                         \
  X(BufferData, PFNGLBUFFERDATAPROC)                                                                                   \
  X(CheckFramebufferStatus, PFNGLCHECKFRAMEBUFFERSTATUSPROC)                                                           \
  X(CompileShader, PFNGLCOMPILESHADERPROC)                                                                             \
  X(CreateProgram, PFNGLCREATEPROGRAMPROC)                                                                             \
  X(CreateShader, PFNGLCREATESHADERPROC)                                                                               \
  X(DeleteBuffers, PFNGLDELETEBUFFERSPROC)                                                                             \
  X(DeleteProgram, PFNGLDELETEPROGRAMPROC)                                                                             \
  X(DeleteShader, PFNGLDELETESHADERPROC)                                                                               \
  X(DeleteVertexArrays, PFNGLDELETEVERTEXARRAYSPROC)                                                                   \
  X(DrawArraysInstanced, PFNGLDRAWARRAYSINSTANCEDPROC)                                                                 \
  X(EnableVertexAttribArray, PFNGLENABLEVERTEXATTRIBARRAYPROC)                                                         \
  X(FramebufferRenderbuffer, PFNGLFRAMEBUFFERRENDERBUFFERPROC)                                                         \
  X(FramebufferTexture2D, PFNGLFRAMEBUFFERTEXTURE2DPROC)                                                               \
  X(GenBuffers, PFNGLGENBUFFERSPROC)                                                                                   \
  X(GenFramebuffers, PFNGLGENFRAMEBUFFERSPROC)                                                                         \
  X(GenRenderbuffers, PFNGLGENRENDERBUFFERSPROC)                                                                       \
  X(GenVertexArrays, PFNGLGENVERTEXARRAYSPROC)                                                                         \
  X(GetProgramInfoLog, PFNGLGETPROGRAMINFOLOGPROC)                                                                     \
  X(GetProgramiv, PFNGLGETPROGRAMIVPROC)                                                                               \
  X(GetShaderInfoLog, PFNGLGETSHADERINFOLOGPROC)                                                                       \
  X(GetShaderiv, PFNGLGETSHADERIVPROC)                                                                                 \
  X(GetUniformLocation, PFNGLGETUNIFORMLOCATIONPROC)                                                                   \
  X(LinkProgram, PFNGLLINKPROGRAMPROC)                                                                                 \
  X(RenderbufferStorageMultisample, PFNGLRENDERBUFFERSTORAGEMULTISAMPLEPROC)                                           \
  X(ShaderSource, PFNGLSHADERSOURCEPROC)                                                                               \
  X(Uniform1i, PFNGLUNIFORM1IPROC)                                                                                     \
  X(Uniform1fv, PFNGLUNIFORM1FVPROC)                                                                                   \
  X(Uniform2fv, PFNGLUNIFORM2FVPROC)                                                                                   \
  X(Uniform3fv, PFNGLUNIFORM3FVPROC)                                                                                   \
  X(Uniform4fv, PFNGLUNIFORM4FVPROC)                                                                                   \
  X(UseProgram, PFNGLUSEPROGRAMPROC)                                                                                   \
  X(VertexAttribDivisor, PFNGLVERTEXATTRIBDIVISORPROC)                                                                 \
  X(VertexAttribPointer, PFNGLVERTEXATTRIBPOINTERPROC)

typedef struct {
#define HOST_GL_FIELD(name, type) type name;
  HOST_GL_FUNCTIONS(HOST_GL_FIELD)
} HostGl;

extern HostGl gl;

// Returns the name of a function that the driver lacks, or NULL.
const char *host_load_gl(void);

// Makes and binds a vertex array whose buffer interleaves float attributes of these sizes.
void host_new_vertex_array(GLuint *array, GLuint *buffer, const int *sizes, int count);

// Gives the bound vertex array another such buffer, for the attributes from `first` on. With a `divisor` of 1 it has a
// row for each instance, and with 0 one for each vertex.
void host_new_buffer(GLuint *buffer, int first, const int *sizes, int count, int divisor);

// Makes a texture with linear filtering and binds it to a unit.
GLuint host_new_texture(int unit);

#endif
