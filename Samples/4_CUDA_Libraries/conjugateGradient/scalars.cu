// The two divisions of an iteration, which cuBLAS has no call for. Each takes one thread.
#include "scalars.h"

static __global__ void direction(Scalars *s) {
  if (s->state == CG_RUNNING && s->rr <= s->target_rr) s->state = CG_CONVERGED;
  bool running = s->state == CG_RUNNING;
  s->beta = running && s->iterations > 0 ? s->rz / s->last_rz : 1;
  s->z_weight = running;
  s->last_rz = s->rz;
}

static __global__ void step(Scalars *s) {
  if (s->state == CG_RUNNING && s->p_ap <= 0) s->state = CG_INDEFINITE;
  bool running = s->state == CG_RUNNING;
  s->alpha = running ? s->rz / s->p_ap : 0;
  s->minus_alpha = -s->alpha;
  s->iterations += running;
}

cudaError_t choose_direction(Scalars *scalars, cudaStream_t stream) {
  direction<<<1, 1, 0, stream>>>(scalars);
  return cudaGetLastError();
}

cudaError_t choose_step(Scalars *scalars, cudaStream_t stream) {
  step<<<1, 1, 0, stream>>>(scalars);
  return cudaGetLastError();
}
