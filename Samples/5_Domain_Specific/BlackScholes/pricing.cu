// Three ways to the same price, each with its own way of using threads.
#include <curand_kernel.h>

#include "pricing.h"

enum { THREADS = 256 };

// A thread for each option.
static __global__ void formula(double *prices, const Put *options, int n) {
  int i = blockIdx.x * THREADS + threadIdx.x;
  if (i >= n) return;
  Put put = options[i];
  double spread = put.volatility * sqrt(put.years),
         strike_today = put.strike * exp(-put.rate * put.years);
  double d1 = log(put.spot / strike_today) / spread + spread / 2;
  prices[i] = strike_today * normcdf(spread - d1) - put.spot * normcdf(-d1);
}

// A block for each option. The share moves up or down at each step; the payoffs at the leaves are
// averaged back to the root, a level at a time. With two arrays, a level needs only one barrier.
static __global__ void tree(double *prices, const Put *options, int steps) {
  __shared__ double levels[2][MAX_STEPS + 1];
  Put put = options[blockIdx.x];
  double dt = put.years / steps, move = put.volatility * sqrt(dt), growth = exp(put.rate * dt);
  double chance_up = (growth - exp(-move)) / (exp(move) - exp(-move));
  double up = chance_up / growth, down = (1 - chance_up) / growth;
  for (int i = threadIdx.x; i <= steps; i += THREADS) {
    levels[steps % 2][i] = fmax(put.strike - put.spot * exp(move * (2 * i - steps)), 0.0);
  }
  for (int level = steps - 1; level >= 0; level--) {
    __syncthreads();
    const double *later = levels[(level + 1) % 2];
    for (int i = threadIdx.x; i <= level; i += THREADS) {
      levels[level % 2][i] = down * later[i] + up * later[i + 1];
    }
  }
  if (threadIdx.x == 0) prices[blockIdx.x] = levels[0][0];
}

// A warp for each option, averaging the payoff of random final prices. Floats are enough for a
// path, since their rounding is far below the sampling error.
static __global__ void paths(double *prices, const Put *options, unsigned long long seed) {
  Put put = options[blockIdx.x];
  float spread = put.volatility * sqrt(put.years), strike = put.strike;
  float median = put.spot * exp(put.rate * put.years - spread * spread / 2);
  curandStatePhilox4_32_10_t state;
  curand_init(seed, 32ULL * blockIdx.x + threadIdx.x, 0, &state);
  auto payoff = [=](float z) { return fmaxf(strike - median * expf(spread * z), 0); };
  double sum = 0;
  for (int i = 0; i < PATHS / (32 * 4); i++) {
    float4 z = curand_normal4(&state);
    sum += payoff(z.x) + payoff(z.y) + payoff(z.z) + payoff(z.w);
  }
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0U, sum, distance);
  if (threadIdx.x == 0) prices[blockIdx.x] = exp(-put.rate * put.years) * sum / (int)PATHS;
}

cudaError_t price_by_formula(double *prices, const Put *options, int n, cudaStream_t stream) {
  formula<<<(n - 1) / THREADS + 1, THREADS, 0, stream>>>(prices, options, n);
  return cudaGetLastError();
}

cudaError_t price_by_tree(double *prices, const Put *options, int n, int steps,
                          cudaStream_t stream) {
  if (steps < 1 || steps > MAX_STEPS) return cudaErrorInvalidValue;
  tree<<<n, THREADS, 0, stream>>>(prices, options, steps);
  return cudaGetLastError();
}

cudaError_t price_by_paths(double *prices, const Put *options, int n, unsigned long long seed,
                           cudaStream_t stream) {
  paths<<<n, 32, 0, stream>>>(prices, options, seed);
  return cudaGetLastError();
}
