// Rank 0 scatters an array, every rank takes square roots on its GPU, and rank 0 gathers them.
#include <limits.h>
#include <math.h>
#include <mpi.h>

#include "ranks.h"
#include "roots.h"
#include "sample.h"

// GPUs are numbered within a node, so the choice goes by the rank within the node.
static int choose_gpu(void) {
  MPI_Comm node;
  int node_rank = 0, gpus = 0;
  ranks_meet();
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &node_rank);
  MPI_Comm_free(&node);
  CHECK(cudaGetDeviceCount(&gpus));
  // A --device that does not exist is passed on, to be refused.
  return sample_device() < gpus ? (sample_device() + node_rank) % gpus : sample_device();
}

typedef struct {
  char text[MPI_MAX_PROCESSOR_NAME + 32];
} Place;

static Place *gather_places(void) {
  char host[MPI_MAX_PROCESSOR_NAME];
  int length = 0;
  MPI_Get_processor_name(host, &length);
  Place mine = {{0}}, *places = host_alloc((size_t)rank_count, sizeof *places);
  snprintf(mine.text, sizeof mine.text, "GPU %d of %s", sample_device(), host);
  ranks_meet();
  MPI_Gather(&mine, sizeof mine, MPI_CHAR, places, sizeof mine, MPI_CHAR, 0, MPI_COMM_WORLD);
  return places;
}

int main(int argc, char **argv) {
  size_t n = 1000003;
  ranks_begin(&argc, &argv);  // MPI_Init(); sets `rank` and `rank_count`.
  sample_parse(argc, argv, (Option[]){size_option("n", &n, "elements, over all ranks"), {0}});
  if (n > INT_MAX) sample_refuse("MPI counts elements in an int, so n must be below 2^31");
  sample_use_gpu(choose_gpu());
  Place *places = gather_places();

  int *starts = host_alloc((size_t)rank_count, sizeof *starts);
  int *counts = host_alloc((size_t)rank_count, sizeof *counts);
  for (int r = 0; r < rank_count; r++) {
    starts[r] = (int)(n * r / rank_count);
    counts[r] = (int)(n * (r + 1) / rank_count) - starts[r];
  }
  int count = counts[rank];
  // One rank cannot shrink a size that all have agreed on.
  require_gpu_memory(2.0 * sizeof(float) * count, false);

  // MPI is given host memory here, which works with any MPI library.
  phase("scatter");
  size_t whole = rank == 0 ? n : 0;
  float *in = random_floats(whole, 0, 100), *out = host_alloc(whole, sizeof *out);
  float *part = host_alloc((size_t)count, sizeof *part);
  ranks_meet();
  MPI_Scatterv(in, counts, starts, MPI_FLOAT, part, count, MPI_FLOAT, 0, MPI_COMM_WORLD);

  phase("compute");
  float *d_in = UPLOAD(part, (size_t)count), *d_out = device_alloc((size_t)count, sizeof *d_out);
  CHECK(roots(d_out, d_in, (size_t)count, NULL));
  float *results = DOWNLOAD(d_out, (size_t)count);

  phase("gather");
  ranks_meet();
  MPI_Gatherv(results, count, MPI_FLOAT, out, counts, starts, MPI_FLOAT, 0, MPI_COMM_WORLD);

  phase("check");
  for (size_t i = 0; i < whole; i++) in[i] = sqrtf(in[i]);  // Correctly rounded on both processors.
  for (int r = 0; rank == 0 && r < rank_count; r++) {
    printf("Rank %d: %d elements on %s\n", r, counts[r], places[r].text);
    expect_equal(places[r].text, out + starts[r], in + starts[r], (size_t)counts[r]);
  }
  report_fact("ranks", "%d", rank_count);
  return ranks_end();
}
