// Reads an image, whatever its file is called: the first bytes tell the format.
#include <ctype.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "buffers.h"
#include "image/image.h"
#include "verdict.h"

static Image blank(const char *name, int width, int height, int channels) {
  Image image = {NULL, width, height, channels};
  if (width < 1 || height < 1 || width > IMAGE_MAX_SIDE || height > IMAGE_MAX_SIDE ||
      image_pixels(image) > IMAGE_MAX_PIXELS) {
    sample_refuse("%s has %d x %d pixels; a side may have 1 to %d, and the whole %d", name, width,
                  height, IMAGE_MAX_SIDE, IMAGE_MAX_PIXELS);
  }
  image.rgba = host_alloc(image_pixels(image), 4);
  return image;
}

Image image_new(int width, int height, int channels) {
  return blank("the image", width, height, channels);
}

// A number in a PPM header, and the one blank after it.
static int header_number(FILE *file, const char *path) {
  int c = getc(file), value = 0;
  for (bool comment = false; c != EOF && (comment || c == '#' || isspace(c)); c = getc(file)) {
    comment = c == '#' || (comment && c != '\n' && c != '\r');
  }
  for (; isdigit(c) && value < 100000000; c = getc(file)) value = 10 * value + (c - '0');
  if (!isspace(c)) sample_refuse("%s has a damaged header", path);
  return value;
}

// stb has a reader too, but it ignores the value of white and swaps the bytes of 16-bit samples.
static Image load_ppm(FILE *file, const char *path, int channels) {
  int width = header_number(file, path), height = header_number(file, path);
  int white = header_number(file, path), bytes = white > 255 ? 2 : 1;
  if (white < 1 || white > 65535) sample_refuse("%s has a damaged header", path);
  Image image = blank(path, width, height, channels);
  uint8_t *row = host_alloc((size_t)width, 6), *out = image.rgba;
  for (int y = 0; y < height; y++) {
    if (fread(row, (size_t)channels * (size_t)bytes, (size_t)width, file) != (size_t)width) {
      sample_refuse("%s is cut short", path);
    }
    for (int x = 0; x < width; x++) {
      for (int c = 0; c < 3; c++) {
        const uint8_t *in = row + (x * channels + c % channels) * bytes;
        int value = bytes == 2 ? in[0] << 8 | in[1] : in[0];
        *out++ = (uint8_t)(value >= white ? 255 : (255 * value + white / 2) / white);
      }
      *out++ = 255;
    }
  }
  release(row);
  return image;
}

#ifdef HAVE_STB
#include <stb_image.h>

// stb makes up whatever a short file lacks, so we watch for a read that gets nothing.
static bool ran_out;

static int read_bytes(void *file, char *bytes, int size) {
  size_t got = fread(bytes, 1, (size_t)size, file);
  ran_out |= got == 0 && size > 0;
  return (int)got;
}

static void skip_bytes(void *file, int count) { fseek(file, count, SEEK_CUR); }
static int at_end(void *file) { return feof(file) || ferror(file); }

static Image load_with_stb(FILE *file, const char *path) {
  int width = 0, height = 0, channels = 0;
  if (fseek(file, 0, SEEK_SET) != 0) sample_refuse("cannot read %s: %s", path, strerror(errno));
  if (!stbi_info_from_file(file, &width, &height, &channels)) {
    sample_refuse("%s has a header that is damaged, too large or of a rare kind", path);
  }
  Image image = blank(path, width, height, channels);  // Before stb allocates anything.
  ran_out = false;
  uint8_t *rgba = stbi_load_from_callbacks(&(stbi_io_callbacks){read_bytes, skip_bytes, at_end},
                                           file, &width, &height, &image.channels, 4);
  bool decoded = rgba && width == image.width && height == image.height;
  if (decoded) memcpy(image.rgba, rgba, 4 * image_pixels(image));
  stbi_image_free(rgba);
  if (ran_out) sample_refuse("%s is cut short", path);
  if (!decoded) sample_refuse("cannot decode %s: %s", path, stbi_failure_reason());
  return image;
}
#else
static Image load_with_stb(FILE *file, const char *path) {
  fclose(file);
  sample_waive("built without stb (libstb-dev), which %s needs; PPM works", path);
}
#endif

Image image_load(const char *path) {
  FILE *file = fopen(path, "rb");
  char magic[3] = "";
  if (!file || (fread(magic, 1, 2, file) < 2 && ferror(file))) {
    sample_refuse("cannot read %s: %s", path, strerror(errno));
  }
  bool grey = strcmp(magic, "P5") == 0, ppm = grey || strcmp(magic, "P6") == 0;
  if (!ppm && strcmp(magic, "\x89P") != 0 && strcmp(magic, "\xFF\xD8") != 0) {
    sample_refuse("%s is not a PNG, a JPEG, or a binary PPM or PGM", path);
  }
  Image image = ppm ? load_ppm(file, path, grey ? 1 : 3) : load_with_stb(file, path);
  fclose(file);
  return image;
}
