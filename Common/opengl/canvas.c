// The texture that a frame is drawn in.
#include "opengl/canvas.h"

#include "opengl/opengl.h"
#include "sample.h"

static GlTarget canvas;
static bool from_cuda;  // Its top row comes first then, which is upside down to OpenGL.
static cudaGraphicsResource_t shared;
static uchar4 *staging;  // In place of `shared`.

void canvas_unshare(void) {
  if (shared) CHECK(cudaGraphicsUnregisterResource(shared));
  if (staging) release(staging);
  shared = NULL;
  staging = NULL;
}

void canvas_bind(int width, int height) {
  if (width != canvas.width || height != canvas.height) {
    canvas_unshare();
    gl_target_resize(&canvas, width, height);
  }
  glBindFramebuffer(GL_FRAMEBUFFER, canvas.framebuffer);
  glViewport(0, 0, width, height);
}

static void share_or_stage(void) {
  if (gl_is_on_cuda_gpu()) {
    cudaError_t error = cudaGraphicsGLRegisterImage(&shared, canvas.texture, GL_TEXTURE_2D,
                                                    cudaGraphicsRegisterFlagsWriteDiscard);
    if (error == cudaSuccess) return;
    cudaGetLastError();
    shared = NULL;
    static bool said;
    if (!said) {
      printf("CUDA cannot share a texture (%s), so frames are copied through the host.\n",
             cudaGetErrorName(error));
    }
    said = true;
  }
  staging = host_alloc((size_t)canvas.width * (size_t)canvas.height, sizeof *staging);
}

void canvas_fill(const uchar4 *d_pixels) {
  if (!shared && !staging) share_or_stage();
  from_cuda = true;
  size_t row = (size_t)canvas.width * sizeof *d_pixels, rows = (size_t)canvas.height;
  if (shared) {
    cudaArray_t array;
    CHECK(cudaGraphicsMapResources(1, &shared, NULL));
    CHECK(cudaGraphicsSubResourceGetMappedArray(&array, shared, 0, 0));
    CHECK(cudaMemcpy2DToArray(array, 0, 0, d_pixels, row, row, rows, cudaMemcpyDeviceToDevice));
    CHECK(cudaGraphicsUnmapResources(1, &shared, NULL));
  } else {
    CHECK(cudaMemcpy(staging, d_pixels, row * rows, cudaMemcpyDeviceToHost));
    glBindTexture(GL_TEXTURE_2D, canvas.texture);
    CHECK_GL(glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, canvas.width, canvas.height, GL_RGBA,
                             GL_UNSIGNED_BYTE, staging));
  }
}

void canvas_to_window(void) {
  int width = canvas.width, height = canvas.height;
  glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas.framebuffer);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  CHECK_GL(glBlitFramebuffer(0, 0, width, height, 0, from_cuda ? height : 0, width,
                             from_cuda ? 0 : height, GL_COLOR_BUFFER_BIT, GL_NEAREST));
}

uint8_t *canvas_read(void) {
  size_t width = (size_t)canvas.width, height = (size_t)canvas.height;
  uchar4 *pixels = host_alloc(width * height, sizeof *pixels);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas.framebuffer);
  CHECK_GL(glReadPixels(0, 0, canvas.width, canvas.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels));
  for (size_t y = 0; y < height / 2; y++) {
    uchar4 *upper = pixels + y * width, *lower = pixels + (height - 1 - y) * width;
    for (size_t x = 0; x < width; x++) {
      uchar4 kept = upper[x];
      upper[x] = lower[x];
      lower[x] = kept;
    }
  }
  return (uint8_t *)pixels;
}
