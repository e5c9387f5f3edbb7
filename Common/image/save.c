// Writes an image, whole or not at all.
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "buffers.h"
#include "draft.h"
#include "image/image.h"
#include "verdict.h"

#ifdef HAVE_STB
#include <stb_image_write.h>
#endif

typedef enum { PNG, JPEG, PPM, PGM } Format;

static Format format_of(const char *path) {
  const char *dot = strrchr(path, '.');
  char ending[8] = "";
  for (size_t i = 0; dot && dot[i] && i + 1 < sizeof ending; i++) {
    ending[i] = (char)tolower((unsigned char)dot[i]);
  }
  if (strcmp(ending, ".ppm") == 0) return PPM;
  if (strcmp(ending, ".pgm") == 0) return PGM;
  bool png = strcmp(ending, ".png") == 0;
  if (!png && strcmp(ending, ".jpg") != 0 && strcmp(ending, ".jpeg") != 0) {
    sample_refuse("the name '%s' must end in .png, .jpg, .ppm or .pgm", path);
  }
#ifndef HAVE_STB
  sample_waive("built without stb (libstb-dev), which %s needs; PPM works", path);
#endif
  return png ? PNG : JPEG;
}

void file_check_path(const char *path) {
  if (!path) return;
  refuse_if_unwritable(path, draft_obstacle(path));
}

void image_check_path(const char *path) {
  if (path) format_of(path);
  file_check_path(path);
}

void file_save(const char *path, const void *bytes, size_t size) {
  Draft draft;
  refuse_if_unwritable(path, draft_open(&draft, path));
  refuse_if_unwritable(path, draft_finish(&draft, fwrite(bytes, 1, size, draft.file) == size));
}

#ifdef HAVE_STB
static void write_bytes(void *file, void *bytes, int size) { fwrite(bytes, 1, (size_t)size, file); }
#endif

void image_save(const char *path, Image image) {
  Format format = format_of(path);
  int channels = format == PNG ? image.channels : format == PGM ? 1 : 3;
  size_t n = image_pixels(image);
  uint8_t *packed = host_alloc(n, (size_t)channels), *out = packed;
  for (size_t i = 0; i < n; i++) {
    const uint8_t *pixel = image.rgba + 4 * i;
    if (channels < 3) {
      *out++ = luminance(pixel);
    } else {
      for (int c = 0; c < 3; c++) *out++ = pixel[c];
    }
    if (channels % 2 == 0) *out++ = pixel[3];
  }

  Draft draft;
  refuse_if_unwritable(path, draft_open(&draft, path));
  int width = image.width, height = image.height;
  bool whole = false;
  if (format == PPM || format == PGM) {
    fprintf(draft.file, "P%d\n%d %d\n255\n", format == PPM ? 6 : 5, width, height);
    whole = fwrite(packed, (size_t)channels, n, draft.file) == n;
  }
#ifdef HAVE_STB
  if (format == PNG) {
    whole = stbi_write_png_to_func(write_bytes, draft.file, width, height, channels, packed, 0);
  } else if (format == JPEG) {
    whole = stbi_write_jpg_to_func(write_bytes, draft.file, width, height, channels, packed, 92);
  }
#endif
  refuse_if_unwritable(path, draft_finish(&draft, whole));
  release(packed);
}
