// The texture that a frame is drawn in, by OpenGL or by a copy from CUDA. For the viewer.
#ifndef COMMON_OPENGL_CANVAS_H
#define COMMON_OPENGL_CANVAS_H

#include <stdint.h>
#include <vector_types.h>

void canvas_bind(int width, int height);   // Directs OpenGL's drawing to it, at this size.
void canvas_fill(const uchar4 *d_pixels);  // Through the host, if OpenGL is on another device.
void canvas_to_window(void);
uint8_t *canvas_read(void);  // What OpenGL drew, top row first. From host_alloc().
void canvas_unshare(void);   // Ends CUDA's hold on it.

#endif
