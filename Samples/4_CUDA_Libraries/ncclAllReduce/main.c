// Sums an array over all GPUs with NCCL, checks the sum on each, and measures the bus bandwidth.
#include <nccl.h>
#include <string.h>

#include "ranks.h"
#include "sample.h"

#define CHECK_NCCL(call) check_nccl((call), #call, __FILE__, __LINE__)

static void check_nccl(ncclResult_t result, const char *call, const char *file, int line) {
  if (result != ncclSuccess)
    api_failed(call, file, line, (int)result, "an ncclResult_t", ncclGetErrorString(result), NULL);
}

typedef struct {
  int gpu;
  ncclComm_t comm;
  cudaStream_t stream;
  uint32_t *d_in, *d_sum;
} Member;

// A lone process drives every GPU that it sees; of several processes, each drives one.
static Member *members;
static int own, team_size;

#ifdef HAVE_MPI
static int rank_in_node(void) {
  MPI_Comm node;
  int node_rank = 0;
  ranks_meet();
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &node_rank);
  MPI_Comm_free(&node);
  return node_rank;
}

// NCCL refuses two ranks on one GPU of one host. Where there are such, every rank poses as a host
// of its own, and they talk through the network.
static void allow_shared_gpus(void) {
  struct cudaDeviceProp gpu;
  CHECK(cudaGetDeviceProperties(&gpu, sample_device()));
  cudaUUID_t *uuids = host_alloc((size_t)rank_count, sizeof *uuids);
  ranks_meet();
  MPI_Allgather(&gpu.uuid, sizeof *uuids, MPI_BYTE, uuids, sizeof *uuids, MPI_BYTE, MPI_COMM_WORLD);
  int shared = 0;
  for (int r = 0; r < rank; r++) shared |= memcmp(&uuids[r], &gpu.uuid, sizeof *uuids) == 0;
  MPI_Allreduce(MPI_IN_PLACE, &shared, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  if (!shared) return;
  char host[32];
  snprintf(host, sizeof host, "rank%d", rank);
  setenv("NCCL_HOSTID", host, 1);
  printf("Ranks share a GPU, so the rates say nothing about its links.\n");
}

// NCCL leaves it to the program to tell every process where to meet.
static void share_id(ncclUniqueId *id) {
  ranks_meet();
  MPI_Bcast(id, sizeof *id, MPI_BYTE, 0, MPI_COMM_WORLD);
}
#else
static int rank_in_node(void) { return 0; }
static void allow_shared_gpus(void) {}
static void share_id(ncclUniqueId *id) { (void)id; }
#endif

static void connect_team(void) {
  int node_rank = rank_in_node(), gpus = 0;
  CHECK(cudaGetDeviceCount(&gpus));
  // A --device that does not exist is passed on, to be refused.
  sample_use_gpu(sample_device() < gpus ? (sample_device() + node_rank) % gpus : sample_device());
  own = rank_count == 1 ? gpus : 1;
  team_size = own * rank_count;
  members = host_alloc((size_t)own, sizeof *members);
  allow_shared_gpus();

  phase("connect");
  ncclUniqueId id = {{0}};
  if (rank == 0) CHECK_NCCL(ncclGetUniqueId(&id));
  share_id(&id);
  // Each call waits for all the others, so one thread must make its calls as a group.
  CHECK_NCCL(ncclGroupStart());
  for (int i = 0; i < own; i++) {
    members[i].gpu = (sample_device() + i) % gpus;
    CHECK(cudaSetDevice(members[i].gpu));
    CHECK(cudaStreamCreateWithFlags(&members[i].stream, cudaStreamNonBlocking));
    CHECK_NCCL(ncclCommInitRank(&members[i].comm, team_size, id, rank + i));
  }
  CHECK_NCCL(ncclGroupEnd());
}

// Returns the seconds that one call takes. Every rank must make the same number of calls.
static double all_reduce(size_t n, int calls) {
  ranks_meet();
  double start = wall_seconds();
  for (int call = 0; call < calls; call++) {
    CHECK_NCCL(ncclGroupStart());
    for (const Member *m = members; m < members + own; m++) {
      CHECK_NCCL(ncclAllReduce(m->d_in, m->d_sum, n, ncclUint32, ncclSum, m->comm, m->stream));
    }
    CHECK_NCCL(ncclGroupEnd());
  }
  for (int i = 0; i < own; i++) CHECK(cudaStreamSynchronize(members[i].stream));
  return (wall_seconds() - start) / calls;
}

// Every rank has the same random values, times an odd weight of its own. So each knows the sum
// without asking, and modulo 2^32 the order of the additions makes no difference.
static uint32_t *load_inputs(size_t n) {
  uint32_t *weights = random_u32s((size_t)team_size), total = 0;
  uint32_t *values = random_u32s(n), *weighted = host_alloc(n, sizeof *weighted);
  for (int r = 0; r < team_size; r++) total += weights[r] |= 1;
  for (int i = 0; i < own; i++) {
    CHECK(cudaSetDevice(members[i].gpu));
    for (size_t k = 0; k < n; k++) weighted[k] = weights[rank + i] * values[k];
    members[i].d_in = UPLOAD(weighted, n);
    members[i].d_sum = device_alloc(n, sizeof *weighted);
  }
  for (size_t k = 0; k < n; k++) values[k] *= total;
  return values;
}

static void measure(size_t n, const uint32_t *expected) {
  all_reduce(n, 1);  // The first call of a size may still set up connections.
  for (const Member *m = members; m < members + own; m++) {
    CHECK(cudaSetDevice(m->gpu));
    poison(m->d_sum, n * sizeof *m->d_sum);
  }
  double seconds = all_reduce(n, sample_is_benchmark() ? 50 : 10);
  for (int i = 0; i < own; i++) {
    CHECK(cudaSetDevice(members[i].gpu));
    uint32_t *sum = DOWNLOAD(members[i].d_sum, n);
    if (!expect_equal("sum", sum, expected, n))
      sample_fail("Rank %d, on GPU %d, has a wrong sum.", rank + i, members[i].gpu);
    release(sum);
  }
  // In a ring each rank sends 2 (size - 1) / size of the array, which is what a link must carry.
  double rate = (double)(n * sizeof *expected) / seconds / 1e9;
  double bus_rate = rate * 2 * (team_size - 1) / team_size;
  printf("  %12zu %12.1f %10.2f %10.2f\n", n * sizeof *expected, seconds * 1e6, rate, bus_rate);
  if (team_size > 1) report_metric("bus_bandwidth", bus_rate, "GB/s");
}

int main(int argc, char **argv) {
  size_t n = 4000037;
  ranks_begin(&argc, &argv);
  sample_parse(
      argc, argv,
      (Option[]){benchmark_size_option("n", &n, 1 << 26, "4-byte values on each GPU"), {0}});
  connect_team();
  for (int i = 0; i < own; i++) {
    CHECK(cudaSetDevice(members[i].gpu));
    // One rank cannot shrink a size that all have agreed on.
    require_gpu_memory(2.0 * sizeof(uint32_t) * (double)n, false);
  }
  const uint32_t *expected = load_inputs(n);

  phase("all-reduce");
  printf("%d rank(s) in %d process(es)\n", team_size, rank_count);
  if (team_size == 1) printf("With one rank the sum is a copy, and no link is tested.\n");
  report_fact("ranks", "%d", team_size);
  printf("  %12s %12s %10s %10s\n", "bytes", "microseconds", "GB/s", "bus GB/s");
  for (int shift = 12; shift >= 0; shift -= 6) {
    if (n >> shift) measure(n >> shift, expected);
  }

  ranks_meet();
  for (int i = 0; i < own; i++) {
    CHECK_NCCL(ncclCommDestroy(members[i].comm));
    CHECK(cudaStreamDestroy(members[i].stream));
  }
  return ranks_end();
}
