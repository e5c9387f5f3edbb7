// The steps of Stam's stable fluids, a thread for each cell or each wave.
#include "fluid.h"
#include "interpolate.cuh"

static dim3 grid_for(int width, int height) { return dim3((width + 31) / 32, (height + 7) / 8); }

// Asks where the fluid in this cell was a step ago, and fetches what it carried from there.
// Looking back, unlike pushing forward, works with a step of any length.
static __global__ void advect_cells(float *to, const float *from, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int cell = y * width + x, plane = width * height;
  Taps mid_x(x - from[cell] / 2, width), mid_y(y - from[plane + cell] / 2, height);
  Taps back_x(x - interpolate(from, width, mid_x, mid_y), width);
  Taps back_y(y - interpolate(from + plane, width, mid_x, mid_y), height);
  for (int p = 0; p < PLANES; p++) {
    float value = interpolate(from + p * plane, width, back_x, back_y);
    to[p * plane + cell] = p < INK ? value : fminf(fmaxf(value, 0), 1);  // Cubics overshoot.
  }
}

// A wave has no divergence if it moves across its own direction, so the part along it is removed.
// A central difference sees a wave of wavenumber k as sin(k), so that is the direction to use.
static __global__ void project_waves(float2 *spectra, int width, int height, float viscosity) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int columns = width / 2 + 1;  // The other half of a real field's transform is redundant.
  if (x >= columns || y >= height) return;
  float2 k = {2.0F * x / width, 2.0F * (2 * y > height ? y - height : y) / height};  // Over pi.
  float sx = sinpif(k.x), sy = sinpif(k.y), square = fmaxf(sx * sx + sy * sy, 1e-20F);
  float scale = expf(-viscosity * 9.8696044F * (k.x * k.x + k.y * k.y)) / (width * height);
  float2 &u = spectra[y * columns + x], &v = spectra[(height + y) * columns + x];
  float2 along = {(sx * u.x + sy * v.x) / square, (sx * u.y + sy * v.y) / square};
  u = {scale * (u.x - sx * along.x), scale * (u.y - sx * along.y)};
  v = {scale * (v.x - sy * along.x), scale * (v.y - sy * along.y)};
}

static __global__ void stir_cells(float *state, int width, int height, Brush brush) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float dx = (x - brush.at.x) / brush.radius, dy = (y - brush.at.y) / brush.radius;
  float square = dx * dx + dy * dy;
  if (square >= 1) return;
  float grip = (1 - square) * (1 - square);
  float target[] = {brush.velocity.x, brush.velocity.y, brush.ink.x, brush.ink.y, brush.ink.z};
  for (int p = 0; p < PLANES; p++) {
    float &value = state[(p * height + y) * width + x];
    value += grip * (target[p] - value);
  }
}

cudaError_t advect(float *to, const float *from, int width, int height, cudaStream_t stream) {
  advect_cells<<<grid_for(width, height), dim3(32, 8), 0, stream>>>(to, from, width, height);
  return cudaGetLastError();
}

cudaError_t project(float2 *spectra, int width, int height, float viscosity, cudaStream_t stream) {
  dim3 grid = grid_for(width / 2 + 1, height);
  project_waves<<<grid, dim3(32, 8), 0, stream>>>(spectra, width, height, viscosity);
  return cudaGetLastError();
}

cudaError_t stir(float *state, int width, int height, Brush brush, cudaStream_t stream) {
  stir_cells<<<grid_for(width, height), dim3(32, 8), 0, stream>>>(state, width, height, brush);
  return cudaGetLastError();
}
