// Searches a graph breadth first in three ways, beside a sparse matrix product for each level.
#include "bfs.h"
#include "by_products.h"
#include "draft.h"
#include "graphs.h"
#include "guarded.h"
#include "ladder.h"
#include "matrix_market.h"
#include "sample.h"

// Ours and the yardstick's arrays.
static double bytes_needed(double vertices, double edges) { return 32 * vertices + 13 * edges; }

// The first two rungs: a launch for each level, after which the host looks whether to go on. A
// vertex is queued once at most, so each level's queue can follow the one before.
static cudaError_t by_levels(bool with_queue, int *d_distances, Graph graph, int source,
                             void *d_scratch, cudaStream_t stream) {
  int *d_found = d_scratch, *d_queue = d_found + 1;
  CHECK(bfs_begin(d_distances, graph.vertices, source, d_queue, stream));
  for (int level = 0, found = 1; found > 0; level++) {
    CHECK(cudaMemsetAsync(d_found, 0, sizeof found, stream));
    CHECK(with_queue ? bfs_expand_queue(d_distances, graph, level, d_queue, found, d_found, stream)
                     : bfs_scan_vertices(d_distances, graph, level, d_found, stream));
    d_queue += found;
    CHECK(cudaMemcpyAsync(&found, d_found, sizeof found, cudaMemcpyDeviceToHost, stream));
    CHECK(cudaStreamSynchronize(stream));
  }
  return cudaSuccess;
}

// Returns the GPU's distances. The rows are RUNGs, since most of them wait and so cannot be in a
// graph.
static int *search(const char *title, Csr csr, int source, cudaStream_t stream) {
  int n = csr.rows, *want = distances_on_cpu(csr, source),
      *distances = host_alloc(n, sizeof *distances);
  int reached = 0, farthest = 0, followed = 0;
  for (int v = 0; v < n; v++) {
    if (want[v] < 0) continue;
    reached++;
    followed += csr.row_starts[v + 1] - csr.row_starts[v];
    if (want[v] > farthest) farthest = want[v];
  }
  printf("\n%d vertices and %d edges. Vertex %d reaches %d, in up to %d steps.\n", n, csr.nonzeros,
         source + 1, reached, farthest);

  Graph graph = {n, csr.nonzeros, UPLOAD(csr.row_starts, n + 1), UPLOAD(csr.columns, csr.nonzeros)};
  int *d_distances = guarded_alloc(n, sizeof *d_distances, 0);
  void *d_scratch = guarded_alloc(bfs_scratch_bytes(graph), 1, 0);
  Products products = products_begin(csr, stream);
  // Some rows go through the whole graph, or at least wait for the GPU, at every level.
  bool is_shallow = farthest < 20000,
       may_sweep = is_shallow && (double)farthest * (n + (double)csr.nonzeros) < 1e11;
  const cudaError_t too_slow = cudaErrorNotSupported;
  Ladder *ladder = ladder_begin(title, (Work){(followed + 1.0) / 1e9, "Gedges/s"}, stream);
  ladder_output(ladder, d_distances, n * sizeof *d_distances);
  while (ladder_next(ladder)) {
    RUNG(ladder, "a thread for each vertex",
         may_sweep ? by_levels(false, d_distances, graph, source, d_scratch, stream) : too_slow);
    RUNG(ladder, "a queue",
         is_shallow ? by_levels(true, d_distances, graph, source, d_scratch, stream) : too_slow);
    RUNG(ladder, "runs, in one kernel", bfs(d_distances, graph, source, d_scratch, stream));
    YARDSTICK(
        ladder, "cusparseSpMV",
        may_sweep && csr.nonzeros ? bfs_by_products(&products, d_distances, source) : too_slow);
    if (!ladder_wants_check(ladder)) continue;
    CHECK(cudaMemcpy(distances, d_distances, n * sizeof *distances, cudaMemcpyDeviceToHost));
    expect_equal(ladder_rung(ladder), distances, want, n);
    expect_guards_intact(ladder_rung(ladder), d_distances, n * sizeof *distances);
    expect_guards_intact(ladder_rung(ladder), d_scratch, bfs_scratch_bytes(graph));
  }
  products_end(&products);
  return distances;
}

static void save_distances(const char *path, const int *distances, int n) {
  Draft draft;
  refuse_if_unwritable(path, draft_open(&draft, path));
  for (int v = 0; v < n; v++) fprintf(draft.file, "%d\n", distances[v]);
  refuse_if_unwritable(path, draft_finish(&draft, true));
}

int main(int argc, char **argv) {
  const char *path = NULL, *output = NULL;
  size_t n = 50021;
  int source = 1;
  sample_parse(
      argc, argv,
      (Option[]){
          with_limits(benchmark_size_option("n", &n, 1 << 21, "vertices of the generated graphs"),
                      1, 1 << 26),
          matrix_option(&path),
          int_option("source", &source, 1, 2147483647, "the vertex to start from, counted from 1"),
          text_option("output", &output,
                      "with --matrix: save each vertex's distance here, a line each"),
          {0}});
  if (output && !path) sample_refuse("--output needs --matrix");
  if (output) refuse_if_unwritable(output, draft_obstacle(output));
  Csr graph = path ? read_matrix_market(path) : (Csr){.rows = (int)n, .cols = (int)n};
  if (graph.rows != graph.cols)
    sample_refuse("%s is %d x %d, but must be square", path, graph.rows, graph.cols);
  if (source > graph.rows) sample_refuse("--source must be at most %d", graph.rows);
  sample_use_gpu(sample_device());
  cudaStream_t stream;
  CHECK(cudaStreamCreate(&stream));

  if (path) {
    require_gpu_memory(bytes_needed(graph.rows, graph.nonzeros), true);
    int *distances = search("your graph", graph, source - 1, stream);
    if (output && verdict_checks() && !verdict_failures())
      save_distances(output, distances, graph.rows);
  } else {
    while (halve_to_fit(bytes_needed((double)n, 16.0 * (double)n), &n)) continue;
    size_t first_buffer = buffers_made();
    search("a social network", social_graph((int)n), (source - 1) % (int)n, stream);
    release_from(first_buffer);
    search("roads", road_graph((int)n), (source - 1) % (int)n, stream);
  }
  CHECK(cudaStreamDestroy(stream));
  return sample_end();
}
