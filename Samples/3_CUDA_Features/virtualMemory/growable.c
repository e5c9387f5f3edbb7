// The steps that cudaMalloc takes together, taken one at a time: reserve, create, map, allow.
#include "growable.h"

static size_t round_up(size_t bytes, size_t granule) {
  return (bytes + granule - 1) / granule * granule;
}

CUresult growable_reserve(Growable *buffer, size_t most_bytes, int device, bool compressible) {
  *buffer = (Growable){.kind = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = device}},
                       .compressed = compressible};
  if (compressible) buffer->kind.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_GENERIC;
  CUresult error = cuMemGetAllocationGranularity(&buffer->granule, &buffer->kind,
                                                 CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
  if (error) return error;
  buffer->reserved = round_up(most_bytes, buffer->granule);
  return cuMemAddressReserve(&buffer->start, buffer->reserved, 0, 0, 0);
}

CUresult growable_grow(Growable *buffer, size_t bytes) {
  if (bytes > buffer->reserved) return CUDA_ERROR_OUT_OF_MEMORY;
  if (bytes <= buffer->mapped) return CUDA_SUCCESS;
  size_t more = round_up(bytes, buffer->granule) - buffer->mapped;
  CUdeviceptr end = buffer->start + buffer->mapped;

  CUmemGenericAllocationHandle piece;  // Memory with no address.
  CUresult error = cuMemCreate(&piece, more, &buffer->kind, 0);
  if (error) return error;
  CUmemAllocationProp granted = {0};  // Compression is a request, which the driver may decline.
  error = cuMemGetAllocationPropertiesFromHandle(&granted, piece);
  buffer->compressed &= granted.allocFlags.compressionType == CU_MEM_ALLOCATION_COMP_GENERIC;
  if (!error) error = cuMemMap(end, more, 0, piece, 0);
  CUresult released = cuMemRelease(piece);  // From here on, the mapping keeps the memory alive.
  if (error) return error;
  buffer->mapped += more;

  CUmemAccessDesc access = {buffer->kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  return released ? released : cuMemSetAccess(end, more, &access, 1);
}

CUresult growable_free(Growable *buffer) {
  CUresult error = buffer->mapped ? cuMemUnmap(buffer->start, buffer->mapped) : CUDA_SUCCESS;
  return error ? error : cuMemAddressFree(buffer->start, buffer->reserved);
}
