// The filters on the CPU, summed in double precision. Each returns four floats a pixel.
#ifndef REFERENCE_H
#define REFERENCE_H

#include <stdint.h>

float *box_on_cpu(const uint8_t *rgba, int width, int height, int radius);
float *sobel_on_cpu(const uint8_t *rgba, int width, int height);
float *bilateral_on_cpu(const uint8_t *rgba, int width, int height, int radius, double range);
float *gaussian_on_cpu(const uint8_t *rgba, int width, int height, double sigma);

#endif
