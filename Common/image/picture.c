// Paints mountains and a lake, column by column. The picture is 1 high, and y grows downwards.
#include "image/picture.h"

#include <math.h>

#include "inputs.h"

enum { RIDGES = 5 };
static const float SHORE = 0.72F;

typedef struct {
  float rgb[3];
} Colour;

static Colour mix(Colour a, Colour b, float share) {
  share = share < 0 ? 0 : share > 1 ? 1 : share;
  for (int c = 0; c < 3; c++) a.rgb[c] += share * (b.rgb[c] - a.rgb[c]);
  return a;
}

static float zigzag(float x) { return fabsf(2 * (x - floorf(x)) - 1); }

// Far ridges come first. The nearest is a row of firs.
static float ridge_top(int ridge, float x) {
  float r = (float)ridge, rough = 0, size = 1;
  for (int octave = 0; octave < 6; octave++) {
    rough += size * (zigzag(x * (0.9F + 0.3F * r) + 0.37F * r + 0.6F * (float)octave) - 0.5F);
    x *= 2.13F;
    size *= 0.47F;
  }
  return 0.42F + 0.068F * r - (0.17F - 0.032F * r) * rough;
}

static Colour land(float from_sun, float y, const float *tops, float pixel) {
  const Colour night = {{38, 48, 110}}, rose = {{226, 110, 120}}, gold = {{255, 200, 120}};
  const Colour sun = {{255, 250, 215}}, far = {{140, 84, 140}}, near = {{14, 18, 42}};
  Colour colour = mix(mix(night, rose, y / 0.3F), gold, (y - 0.25F) / 0.22F);
  float distance = sqrtf(from_sun * from_sun + (y - 0.3F) * (y - 0.3F));
  colour = mix(colour, gold, 0.9F / (1 + 40 * distance * distance));
  colour = mix(colour, sun, (0.085F - distance) / pixel);
  for (int r = 0; r < RIDGES && y > 0.2F; r++) {
    if (y < tops[r]) continue;
    float mist = r == RIDGES - 1 ? 0 : 2.2F * (y - tops[r]);
    Colour rock = mix(mix(far, near, (float)r / (RIDGES - 1)), rose, mist);
    colour = mix(colour, rock, (y - tops[r]) / pixel);
  }
  return colour;
}

Image generated_picture(int width, int height) {
  Image image = image_new(width, height, 3);
  const float pixel = 1 / (float)height, sun = 0.62F * (float)width * pixel;
  for (int column = 0; column < width; column++) {
    float x = (float)column * pixel, tops[RIDGES];
    for (int r = 0; r < RIDGES; r++) tops[r] = ridge_top(r, x);
    tops[RIDGES - 1] -= 0.06F * zigzag(47 * x) * zigzag(5.3F * x + 0.4F * zigzag(17 * x));
    for (int row = 0; row < height; row++) {
      float y = ((float)row + 0.5F) * pixel, depth = y - SHORE;
      if (depth > 0)
        y = SHORE - 1.9F * depth + 0.12F * depth * sinf(9 / (depth + 0.1F) * 3 + 5 * x);
      Colour colour = land(x - sun, y, tops, pixel);
      if (depth > 0) colour = mix(colour, (Colour){{20, 50, 90}}, 0.3F);
      uint8_t *out = image.rgba + 4 * ((size_t)row * (size_t)width + (size_t)column);
      float grain = (float)random_below(17) - 8;
      for (int c = 0; c < 3; c++) {
        float value = colour.rgb[c] + grain;
        out[c] = (uint8_t)(value < 0 ? 0 : value > 255 ? 255 : value);
      }
      out[3] = 255;
    }
  }
  return image;
}
