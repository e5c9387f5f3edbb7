// The pretended GPU's sharing with a real OpenGL. SHARING in the environment is `works`, `fails`
// (OpenGL is on this GPU, but no texture can be registered), or unset (it is on another device).
#include <string.h>

#include "opengl/opengl.h"
#include "sample.h"

static GLuint texture;
static bool mapped;

static cudaError_t answer(bool right) { return right ? cudaSuccess : cudaErrorUnknown; }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,misc-unused-parameters)
#pragma GCC diagnostic ignored "-Wunused-parameter"
cudaError_t cudaGLGetDevices(unsigned *count, int *gpus, unsigned most,
                             enum cudaGLDeviceList list) {
  *count = 1;
  *gpus = 0;
  return answer(getenv("SHARING"));
}

cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t *resource, GLuint image,
                                        GLenum target, unsigned flags) {
  const char *sharing = getenv("SHARING");
  if (texture || !sharing || strcmp(sharing, "works") != 0) return cudaErrorUnknown;
  texture = image;
  *resource = (cudaGraphicsResource_t)&texture;
  return cudaSuccess;
}

cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource) {
  bool alive = glIsTexture(texture);
  texture = 0;
  return answer(alive && !mapped);
}

cudaError_t cudaGraphicsMapResources(int n, cudaGraphicsResource_t *all, cudaStream_t stream) {
  mapped = !mapped;
  return answer(mapped);
}

cudaError_t cudaGraphicsUnmapResources(int n, cudaGraphicsResource_t *all, cudaStream_t stream) {
  mapped = !mapped;
  return answer(!mapped);
}

cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t *array, cudaGraphicsResource_t from,
                                                  unsigned index, unsigned level) {
  *array = NULL;
  return answer(mapped);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t array, size_t x, size_t y, const void *from,
                                size_t pitch, size_t bytes, size_t rows, enum cudaMemcpyKind kind) {
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, (int)bytes / 4, (int)rows, GL_RGBA, GL_UNSIGNED_BYTE,
                  from);
  return answer(mapped);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,misc-unused-parameters)
