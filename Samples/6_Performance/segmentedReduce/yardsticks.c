// Sums segments with CUB and cuSPARSE.
#include "yardsticks.h"

#include <string.h>

#include "check_cusparse.h"
#include "sample.h"
#include "segment_sums_cub.h"

// Each of cuSPARSE's algorithms for CSR gets its own descriptors, buffer and preprocessing.
typedef struct {
  cusparseSpMVAlg_t algorithm;
  cusparseSpMatDescr_t matrix;
  cusparseDnVecDescr_t ones, sums;
  void *d_buffer;
} Product;

struct Yardsticks {
  float *d_out;
  const float *d_in;
  Segments d_segments;
  cusparseHandle_t sparse;
  cudaStream_t stream;
  RunKeys keys;
  void *d_segmented_scratch, *d_by_key_scratch;
  size_t segmented_bytes, by_key_bytes;
  Product products[2];
};

static const float one = 1, zero = 0;
#define SPMV_ARGUMENTS(y, p)                                                                     \
  (y)->sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, (p)->matrix, (p)->ones, &zero, (p)->sums, \
      CUDA_R_32F, (p)->algorithm

cudaError_t sum_with_segmented_reduce(Yardsticks *y) {
  return segment_sums_cub(y->d_out, y->d_in, y->d_segments, y->d_segmented_scratch,
                          &y->segmented_bytes, y->stream);
}

cudaError_t sum_with_reduce_by_key(Yardsticks *y) {
  return segment_sums_cub_by_key(y->d_out, y->d_in, y->d_segments.elements, y->keys,
                                 y->d_by_key_scratch, &y->by_key_bytes, y->stream);
}

cudaError_t sum_with_spmv(Yardsticks *y, cusparseSpMVAlg_t algorithm) {
  const Product *product = &y->products[algorithm == y->products[1].algorithm];
  return CHECK_CUSPARSE(cusparseSpMV(SPMV_ARGUMENTS(y, product), product->d_buffer));
}

// Neighbouring segments that are not empty get different keys.
static RunKeys keys_for(Segments segments) {
  uint8_t *keys = host_alloc((size_t)segments.elements, 1), key = 0;
  for (int s = 0; s < segments.count; s++) {
    int length = segments.offsets[s + 1] - segments.offsets[s];
    if (length > 0) memset(keys + segments.offsets[s], key++, (size_t)length);
  }
  RunKeys d_keys = {UPLOAD(keys, segments.elements), device_alloc(segments.count, 1),
                    device_alloc(1, sizeof(int))};
  release(keys);
  return d_keys;
}

// Every entry is in column 0, which spares cuSPARSE all traffic for the vector. It still wants as
// many columns as a row has entries on average.
static void prepare_products(Yardsticks *y) {
  Segments s = y->d_segments;
  int cols = s.elements / s.count + 1;
  int *d_columns = device_alloc(s.elements, sizeof *d_columns);
  float *d_ones = device_alloc(cols, sizeof *d_ones);
  CHECK(cudaMemset(d_columns, 0, s.elements * sizeof *d_columns));
  CHECK(cudaMemcpy(d_ones, &one, sizeof one, cudaMemcpyHostToDevice));
  for (size_t i = 0; i < COUNT(y->products); i++) {
    Product *p = &y->products[i];
    p->algorithm = i ? CUSPARSE_SPMV_CSR_ALG2 : CUSPARSE_SPMV_CSR_ALG1;
    CHECK_CUSPARSE(cusparseCreateCsr(&p->matrix, s.count, cols, s.elements, (void *)s.offsets,
                                     d_columns, (void *)y->d_in, CUSPARSE_INDEX_32I,
                                     CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    CHECK_CUSPARSE(cusparseCreateDnVec(&p->ones, cols, d_ones, CUDA_R_32F));
    CHECK_CUSPARSE(cusparseCreateDnVec(&p->sums, s.count, y->d_out, CUDA_R_32F));
    size_t bytes = 0;
    CHECK_CUSPARSE(cusparseSpMV_bufferSize(SPMV_ARGUMENTS(y, p), &bytes));
    p->d_buffer = device_alloc(bytes, 1);
#if CUDART_VERSION >= 12040
    CHECK_CUSPARSE(cusparseSpMV_preprocess(SPMV_ARGUMENTS(y, p), p->d_buffer));
#endif
  }
}

Yardsticks *yardsticks_begin(float *d_out, const float *d_in, Segments segments,
                             Segments d_segments, cusparseHandle_t sparse, cudaStream_t stream) {
  Yardsticks *y = host_alloc(1, sizeof *y);
  *y = (Yardsticks){.d_in = d_in, .d_segments = d_segments, .sparse = sparse, .stream = stream};
  y->d_out = d_out;
  y->keys = keys_for(segments);
  CHECK(sum_with_segmented_reduce(y));  // With no scratch yet, these only ask for its size.
  CHECK(sum_with_reduce_by_key(y));
  y->d_segmented_scratch = device_alloc(y->segmented_bytes, 1);
  y->d_by_key_scratch = device_alloc(y->by_key_bytes, 1);
  prepare_products(y);
  return y;
}

void yardsticks_end(Yardsticks *y) {
  for (size_t i = 0; i < COUNT(y->products); i++) {
    CHECK_CUSPARSE(cusparseDestroyDnVec(y->products[i].ones));
    CHECK_CUSPARSE(cusparseDestroyDnVec(y->products[i].sums));
    CHECK_CUSPARSE(cusparseDestroySpMat(y->products[i].matrix));
  }
}
