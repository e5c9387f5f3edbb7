// Users' images, in and out: PNG and JPEG through stb, and binary PPM and PGM. A sample asks for it
// with LIBRARIES image. Built without stb, it waives the sample at the first PNG or JPEG.
#ifndef COMMON_IMAGE_IMAGE_H
#define COMMON_IMAGE_IMAGE_H

#include <stddef.h>
#include <stdint.h>

enum { IMAGE_MAX_SIDE = 32768, IMAGE_MAX_PIXELS = 1 << 27 };

typedef struct {
  uint8_t *rgba;  // Four bytes a pixel, top row first, no padding. From host_alloc().
  int width, height;
  int channels;  // In the file: 1 grey, 2 grey and alpha, 3 colour, 4 colour and alpha.
} Image;

static inline size_t image_pixels(Image image) {
  return (size_t)image.width * (size_t)image.height;
}

// Transparent black. Refuses (exit 64) a size beyond the limits.
Image image_new(int width, int height, int channels);

// Samples of 16 bits become 8. Refuses a file that is unreadable, cut short or too large.
Image image_load(const char *path);

// The ending of `path` chooses the format; only PNG keeps alpha, and grey is taken from green.
// The file is written whole or not at all. Refuses a path that cannot be written.
void image_save(const char *path, Image image);

// Refuses now, before any long work, a path that image_save() would refuse. NULL is let through.
void image_check_path(const char *path);

// Writes any bytes, whole or not at all, as image_save() does.
void file_save(const char *path, const void *bytes, size_t size);

#endif
