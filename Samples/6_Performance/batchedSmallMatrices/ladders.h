// The sample's two ladders.
#ifndef SMALL_LADDERS_H
#define SMALL_LADDERS_H

#include <cublas_v2.h>
#include <cusolverDn.h>

#include "spectra.h"
#include "sweep.h"
#include "systems.h"

typedef struct {
  cudaStream_t stream;
  GpuLimits limits;
  cublasHandle_t blas;
  cusolverDnHandle_t solver;
  Sweep *sweep;  // Or NULL.
} Bench;

void climb_solves(const Bench *bench, SystemKind kind, int n, int count);
void climb_eigenproblems(const Bench *bench, SpectrumKind kind, int n, int count);

#endif
