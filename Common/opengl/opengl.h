// OpenGL 3.3, core profile, for samples whose lesson is sharing with it: LIBRARIES viewer opengl.
//
// With `uses_opengl` set, viewer_begin() makes a context current, in a window or through EGL, and
// waives the sample if none can be had on CUDA's GPU. viewer_next() binds a framebuffer of the
// frame's size, with colour and depth, and sets the viewport. The sample draws there, with alpha 1.
#ifndef COMMON_OPENGL_OPENGL_H
#define COMMON_OPENGL_OPENGL_H

#include <GL/glew.h>
// GLEW must come first.
#include <cuda_gl_interop.h>
#include <stdbool.h>

// Fails the sample if this call, or any since the last check, left an OpenGL error.
#define CHECK_GL(call) ((call), check_gl(#call, __FILE__, __LINE__))
void check_gl(const char *call, const char *file, int line);

// Compiles and links two shaders. On an error it fails the sample with the compiler's log.
GLuint gl_program(const char *vertex_source, const char *fragment_source);

// A framebuffer with an RGBA8 texture and a depth buffer. Its bottom row comes first.
typedef struct {
  GLuint framebuffer, texture, depth;
  int width, height;
} GlTarget;

// Frees what `target` held (at first, all zeros), and makes it anew. Leaves the bindings alone.
void gl_target_resize(GlTarget *target, int width, int height);

// For the viewer.
void gl_open_headless(void);   // A context on CUDA's GPU with no display, or the sample is waived.
bool gl_load(void);            // Fetches OpenGL's functions for the current context.
bool gl_is_on_cuda_gpu(void);  // Whether CUDA can share with the current context.

#endif
