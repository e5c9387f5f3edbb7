// Multiplies the same two matrices in every format, with inputs that none of them has to round.
#include <math.h>
#include <string.h>

#include "half.h"
#include "ladder.h"
#include "product.h"
#include "sample.h"
#include "wmma_product.h"

static const struct {
  const char *name;
  size_t size;
} formats[FORMATS] = {[FP32] = {"fp32, no tensor cores", 4},
                      [FP16] = {"fp16", 2},
                      [BF16] = {"bf16", 2},
                      [TF32] = {"tf32", 4},
                      [INT8] = {"int8", 1},
                      [FP64] = {"fp64", 8}};

// Whole numbers up to 127 are exact in all the formats, and so is a float sum up to 2^24.
// Zeros fill the matrix out to whole tiles.
static float *random_matrix(size_t n, size_t padded) {
  int most = (int)fmin(127, sqrt(0x1p24 / (double)n));
  float *matrix = host_alloc(padded * padded, sizeof *matrix);
  for (size_t i = 0; i < n; i++) {
    for (size_t j = 0; j < n; j++)
      matrix[i * padded + j] = (float)((int)random_below(2 * most + 1) - most);
  }
  return matrix;
}

static void *upload_as(Format format, const float *values, size_t count) {
  if (format == FP32 || format == TF32) return UPLOAD(values, count);
  void *host = host_alloc(count, formats[format].size);
  for (size_t i = 0; i < count; i++) {
    if (format == FP16) ((uint16_t *)host)[i] = float_to_fp16(values[i]);
    if (format == BF16) ((uint16_t *)host)[i] = float_to_bf16(values[i]);
    if (format == INT8) ((int8_t *)host)[i] = (int8_t)values[i];
    if (format == FP64) ((double *)host)[i] = values[i];
  }
  void *device = upload(host, count, formats[format].size);
  release(host);
  return device;
}

static void check(Format format, const void *d_c, const Product *reference) {
  size_t count = reference->m * reference->n;
  void *raw = download(d_c, count, format == FP64 ? 8 : 4);
  float *c = host_alloc(count, sizeof *c);
  for (size_t i = 0; i < count; i++) {
    double value = format == FP64   ? ((double *)raw)[i]
                   : format == INT8 ? (double)((int *)raw)[i]
                                    : ((float *)raw)[i];
    c[i] = (float)value == value ? (float)value : NAN;  // Narrowing must not hide an error.
  }
  expect_product(formats[format].name, c, reference, 0);
  release(c);
  release(raw);
}

int main(int argc, char **argv) {
  size_t n = 761;
  sample_begin(argc, argv,
               (Option[]){benchmark_size_option("n", &n, 4096, "rows and columns"), {0}});
  // A and B take 21 bytes an element over all the formats, and C takes 8.
  while (too_big_for_gpu(50 * pow((double)n + BLOCK_TILE, 2))) n /= 2;

  size_t padded = (n + BLOCK_TILE - 1) / BLOCK_TILE * BLOCK_TILE, count = padded * padded;
  float *a = random_matrix(n, padded), *b = random_matrix(n, padded);
  Product reference = product_reference(a, b, padded, padded, padded);
  void *d_a[FORMATS], *d_b[FORMATS], *d_c = device_alloc(count, sizeof(double));
  for (Format f = FP32; f < FORMATS; f++) {
    d_a[f] = upload_as(f, a, count);
    d_b[f] = upload_as(f, b, count);
  }

  Ladder *ladder = ladder_begin("matrix product", flops_done(2 * pow((double)n, 3)), NULL);
  ladder_output(ladder, d_c, count * sizeof(double));
  while (ladder_next(ladder)) {
    for (Format f = FP32; f < FORMATS; f++) {
      const char *name = formats[f].name;
      if (f == FP32) YARDSTICK(ladder, name, wmma_product(f, d_c, d_a[f], d_b[f], padded, NULL));
      if (f != FP32) RUNG(ladder, name, wmma_product(f, d_c, d_a[f], d_b[f], padded, NULL));
      if (ladder_wants_check(ladder) && !strcmp(ladder_rung(ladder), name))
        check(f, d_c, &reference);
    }
  }
  return sample_end();
}
