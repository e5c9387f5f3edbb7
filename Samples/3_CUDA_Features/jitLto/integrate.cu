// A library's kernel, compiled without knowing the function that it integrates.
__device__ float integrand(float x);

// areas[i] is the integral from 0 to ends[i], by the midpoint rule.
extern "C" __global__ void integrate(float *areas, const float *ends, size_t n, int points) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float step = ends[i] / points, position = 0.5F, sum = 0;
  for (int k = 0; k < points; k++, position++) sum += integrand(position * step);
  areas[i] = sum * step;
}
