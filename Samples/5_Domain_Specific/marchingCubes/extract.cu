// Marching cubes. A cube has the number of its lowest corner.
#include "shape.cuh"

static __device__ float3 point_at(int i, int n) {
  float step = 2.0F / (n - 1);
  return {fmaf(i % n, step, -1), fmaf(i / n % n, step, -1), fmaf(i / n / n, step, -1)};
}

static __device__ int corner_of(int cube, int corner, int n) {
  return cube + ((corner >> 2) * n + (corner >> 1 & 1)) * n + (corner & 1);
}

static __device__ const Case &case_of(Grid grid, int cube) {
  int inside = 0;
  for (int c = 0; c < 8; c++) inside |= (grid.field[corner_of(cube, c, grid.n)] < 0) << c;
  return grid.cases[inside];
}

static __global__ void sample_field(Grid grid, Shape shape) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, n = grid.n;
  if (i < n * n * n) grid.field[i] = field_at(shape, point_at(i, n));
}

static __global__ void count_triangles(Grid grid) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, n = grid.n;
  if (i > n * n * n) return;
  bool is_cube = i % n < n - 1 && i / n % n < n - 1 && i / n / n < n - 1;
  Tally triangles = is_cube ? case_of(grid, i).triangles : 0;
  grid.tallies[i] = Tally(triangles > 0) << 32 | triangles;
}

// Most cubes are empty. Listing the others lets every thread of the next kernel have work.
static __global__ void compact(Grid grid) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, n = grid.n;
  if (i >= n * n * n || grid.tallies[i + 1] == grid.tallies[i]) return;
  grid.active[grid.tallies[i] >> 32] = i;
}

// A vertex is worked out from its edge's lower end, so the four cubes round an edge agree exactly.
static __global__ void write_triangles(float3 *vertices, Grid grid, int active_cubes) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, n = grid.n;
  if (i >= active_cubes) return;
  int cube = grid.active[i];
  const Case &pattern = case_of(grid, cube);
  float3 *out = vertices + 3 * (grid.tallies[cube] & 0xFFFFFFFF);
  for (int v = 0; v < 3 * pattern.triangles; v++) {
    int low = corner_of(cube, pattern.edges[v] % 8, n);
    int high = corner_of(low, 1 << pattern.edges[v] / 8, n);
    float zero = grid.field[low] / (grid.field[low] - grid.field[high]);
    float3 from = point_at(low, n), way = point_at(high, n) - from;
    out[v] = {fmaf(zero, way.x, from.x), fmaf(zero, way.y, from.y), fmaf(zero, way.z, from.z)};
  }
}

cudaError_t classify(Grid grid, Shape shape, cudaStream_t stream) {
  int blocks = grid.n * grid.n * grid.n / 256 + 1;
  sample_field<<<blocks, 256, 0, stream>>>(grid, shape);
  count_triangles<<<blocks, 256, 0, stream>>>(grid);
  return cudaGetLastError();
}

cudaError_t emit(float3 *vertices, Grid grid, int active_cubes, cudaStream_t stream) {
  compact<<<grid.n * grid.n * grid.n / 256 + 1, 256, 0, stream>>>(grid);
  write_triangles<<<active_cubes / 256 + 1, 256, 0, stream>>>(vertices, grid, active_cubes);
  return cudaGetLastError();
}
