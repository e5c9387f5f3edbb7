// Draws random waves with cuRAND, and adds them all up for each frame with one cuFFT call.
#include <math.h>

#include "check_cufft.h"
#include "check_curand.h"
#include "ocean.h"
#include "viewer/spots.h"

#define PI 3.14159265358979

// For random signs s, the sum of s[x] exp(2 pi i k x / n), for each k.
static double2 *transform_signs(const double *signs, int n) {
  double2 *sums = host_alloc(n, sizeof *sums), *roots = host_alloc(n, sizeof *roots);
  for (int x = 0; x < n; x++) roots[x] = (double2){cos(2 * PI * x / n), sin(2 * PI * x / n)};
  for (int k = 0; k < n; k++) {
    for (int x = 0; x < n; x++) {
      sums[k].x += signs[x] * roots[k * x % n].x;
      sums[k].y += signs[x] * roots[k * x % n].y;
    }
  }
  return sums;
}

static double2 times(double2 a, double2 b) {
  return (double2){a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

// Adding every wave at every cell would take n^4 steps. But a sum over all cells, with a random
// sign for each row and each column, follows from the waves in n^2, and any wrong cell shows in it.
static void check_surface(const float *surface, const float2 *noise, int n, double wind,
                          double time) {
  double *signs = host_alloc(2 * (size_t)n, sizeof *signs), got[PLANES] = {0}, want[PLANES] = {0};
  for (int i = 0; i < 2 * n; i++) signs[i] = random_below(2) ? 1 : -1;
  for (int i = 0; i < PLANES * n * n; i++) {
    got[i / (n * n)] += signs[i % n] * signs[n + i / n % n] * surface[i];
  }
  double2 *across = transform_signs(signs, n), *down = transform_signs(signs + n, n);
  double step = 2 * PI / PATCH, variance = 0;
  for (int j = -(n - 1) / 2; j <= (n - 1) / 2; j++) {
    for (int i = -(n - 1) / 2; i <= (n - 1) / 2; i++) {
      if (i == 0 && j == 0) continue;
      double length = sqrt(i * i + j * j), k = step * length, peak = GRAVITY / (wind * wind * k);
      double spread = (1 + j / length) * (1 + j / length) / (3 * PI);
      double energy =
          0.0081 / (2 * k * k * k * k) * exp(-0.74 * peak * peak) * spread * step * step;
      double angle = -sqrt(GRAVITY * k) * time, size = sqrt(energy);
      int column = (i + n) % n, row = (j + n) % n;
      double2 wave = {noise[row * n + column].x, noise[row * n + column].y};
      wave = times(wave, (double2){size * cos(angle), size * sin(angle)});
      wave = times(wave, times(across[column], down[row]));
      want[0] += wave.x;
      want[1] -= i / length * wave.y;
      want[2] -= j / length * wave.y;
      variance += energy;
    }
  }
  printf("Significant wave height %.2f m, in a wind of %g m/s\n", 4 * sqrt(variance), wind);
  // A cell's rounding error is below 1e-6 of a typical height; n^2 of them add up like a random
  // walk, and 8 deviations are beyond chance. Waves under a picometre underflow in fp32.
  expect_close("signed sums of the surface", got, want, PLANES,
               8 * n * (1e-6 * sqrt(variance) + 1e-12), 0);
}

// The mean square of standard normal numbers is 1, with a variance of 2 / count.
static void check_noise(const float2 *noise, int pairs) {
  double sum = 0;
  for (int i = 0; i < pairs; i++) sum += noise[i].x * noise[i].x + noise[i].y * noise[i].y;
  expect_near("the noise's mean square", sum / (2 * pairs), 1, 8 * sqrt(1.0 / pairs));
}

int main(int argc, char **argv) {
  int n = 512;
  double wind = 9, time = 0;
  Viewer viewer = {.camera = {.target = {0, 3, 0}, .distance = 25, .pitch = 0.11F},
                   .frames = 10,
                   .keys = (Key[]){{']', "more wind"}, {'[', "less wind"}, {0}}};
  viewer_begin(&viewer, argc, argv,
               (Option[]){int_size_option("n", &n, 2, 8192, "cells along a side of the patch"),
                          real_option("wind", &wind, 2, 20, "metres a second"),
                          {0}});
  while (too_big_for_gpu(64.0 * n * n)) n /= 2;

  phase("noise");
  size_t cells = (size_t)n * n;
  float2 *d_noise = device_alloc(cells, sizeof *d_noise);
  curandGenerator_t generator;
  CHECK_CURAND(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10));
  CHECK_CURAND(curandSetPseudoRandomGeneratorSeed(generator, sample_seed()));
  CHECK_CURAND(curandGenerateNormal(generator, (float *)d_noise, 2 * cells, 0, 1));

  cufftComplex *d_spectra = device_alloc(PLANES * (size_t)n * (n / 2 + 1), sizeof *d_spectra);
  float *d_surface = device_alloc(PLANES * cells, sizeof *d_surface);
  cufftHandle plan;
  CHECK_CUFFT(cufftPlanMany(&plan, 2, (int[]){n, n}, NULL, 1, 0, NULL, 1, 0, CUFFT_C2R, PLANES));

  Scene scene = {.surface = d_surface, .n = n};
  while (viewer_next(&viewer)) {
    wind = fmin(fmax(wind + (viewer.key == ']') - (viewer.key == '['), 2), 20);
    if (viewer.reset) time = 0;
    if (!viewer.paused) time += 1 / 60.0;
    CHECK(make_spectra(d_spectra, d_noise, n, (float)wind, time, NULL));
    CHECK_CUFFT(cufftExecC2R(plan, d_spectra, d_surface));

    View v = viewer.view;
    scene.crest = (float)(0.27 * wind * wind / GRAVITY);  // Five deviations of the height.
    v.eye.y = fmaxf(v.eye.y, scene.crest + 0.5F);
    scene.lens = (Lens){v.eye, v.right, v.up, v.forward, v.focal, viewer.width, viewer.height};
    CHECK(draw(viewer.d_pixels, scene, NULL));
  }

  phase("check");
  float2 *noise = DOWNLOAD(d_noise, cells);
  scene.surface = DOWNLOAD(d_surface, PLANES * cells);
  check_noise(noise, n * n);
  check_surface(scene.surface, noise, n, (float)wind, time);
  Spots spots = spots_choose(&viewer, 3000);
  for (int i = 0; i < spots.count; i++) spots.want[i] = pixel_on_cpu(spots.at[i], scene);
  // Rounding can move a glint, or let a ray just miss a crest.
  expect_spots(&viewer, spots, 2, spots.count / 100);

  CHECK_CUFFT(cufftDestroy(plan));
  CHECK_CURAND(curandDestroyGenerator(generator));
  return sample_end();
}
