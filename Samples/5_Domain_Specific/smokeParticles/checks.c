// The grid, the collisions, the motion and the sort, each against the CPU.
#include "checks.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "sample.h"

static int index_of(float x, int from, int size) {
  return (int)fmin(fmax(floor((double)x / CELL) + from, 0), size - 1);
}

void check_counts(Smoke smoke) {
  int *want = host_alloc(CELLS, sizeof *want);
  for (const Particle *p = smoke.particles; p < smoke.particles + smoke.n; p++) {
    int row =
        index_of(p->position.z, GRID_Z / 2, GRID_Z) * GRID_Y + index_of(p->position.y, 0, GRID_Y);
    want[row * GRID_X + index_of(p->position.x, GRID_X / 2, GRID_X)] += p->age >= 0;
  }
  expect_equal("particles in each cell", smoke.counts, want, CELLS);
}

// Some particles are tested against all others, with no grid. Newton's third law covers the rest.
void check_pushes(Smoke smoke, float stiffness) {
  int stride = (int)(1e-8 * 3 * smoke.n * smoke.n) | 1;
  for (int i = 0; i < smoke.n; i += stride) {
    float3 me = smoke.particles[i].position;
    double want[3] = {0}, neighbours = 0;
    for (int j = 0; j < smoke.n && smoke.particles[i].age >= 0; j++) {
      float3 other = smoke.particles[j].position;
      double d[] = {(double)me.x - other.x, (double)me.y - other.y, (double)me.z - other.z};
      double square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
      if (square > 1.001 * CELL * CELL || square == 0 || smoke.particles[j].age < 0) continue;
      for (int c = 0; c < 3; c++) want[c] += stiffness * fmax(CELL / sqrt(square) - 1, 0) * d[c];
      neighbours++;
    }
    // Each term is below stiffness x CELL, and has a few roundings, and one more as it is added.
    double bound = FLT_EPSILON * stiffness * CELL * neighbours * (4 + sqrt(neighbours));
    if (!expect_close("a push", (const float *)(smoke.pushes + i), want, 3, bound, 0)) break;
  }
  double sum[3] = {0}, size = 0;
  for (int i = 0; i < 3 * smoke.n; i++) {
    sum[i % 3] += ((const float *)smoke.pushes)[i];
    size += fabsf(((const float *)smoke.pushes)[i]);
  }
  // Two particles work out exactly opposite terms; only the sums are rounded.
  for (int c = 0; c < 3; c++)
    expect_near("the sum of all pushes", sum[c], 0, 4 * FLT_EPSILON * size);
}

void check_motion(Smoke before, const Particle *after, float time) {
  int wrong = 0;
  for (int i = 0; i < before.n; i++) {
    Particle p = before.particles[i];
    wrong += after[i].age != (p.age + 1 == LIFE ? 0 : p.age + 1);
    if (after[i].age <= 0) continue;
    float3 wind = wind_on_cpu(p.position, time);
    float in[4][3], out[2][3];
    memcpy(in, (float3[]){p.position, p.velocity, wind, before.pushes[i]}, sizeof in);
    memcpy(out, (float3[]){after[i].position, after[i].velocity}, sizeof out);
    for (int c = 0; c < 3; c++) {
      double v = (1.0 - DRAG) * in[1][c] + (double)DRAG * in[2][c] + (double)DT * in[3][c];
      double x = in[0][c] + DT * v;
      // The wind's angles grow by 10 a second from 100, and their rounding grows with them.
      double bound = FLT_EPSILON * (100 + 10 * time);
      wrong += !(fabs(out[1][c] - v) < bound && fabs(out[0][c] - (c == 1 ? fabs(x) : x)) < bound);
    }
  }
  expect_true(wrong == 0, "particles follow the wind and their pushes, but %d values do not",
              wrong);
}

// Rising keys, each with a particle of its own and that particle's depth.
bool check_order(Scene scene) {
  bool *seen = host_alloc(scene.smoke.n, sizeof *seen);
  float3 eye = scene.lens.eye, ahead = scene.lens.forward;
  for (int rank = 0; rank < scene.smoke.n; rank++) {
    uint32_t i = (uint32_t)scene.order[rank], bits = (uint32_t)(scene.order[rank] >> 32);
    if (i >= (uint32_t)scene.smoke.n || seen[i] ||
        (rank && scene.order[rank - 1] > scene.order[rank])) {
      return expect_true(false, "the keys are a sorted permutation, but not at %d", rank);
    }
    seen[i] = true;
    float3 p = scene.smoke.particles[i].position;
    double d[] = {(double)p.x - eye.x, (double)p.y - eye.y, (double)p.z - eye.z};
    float depth;
    memcpy(&depth, &bits, sizeof depth);
    double want = fmax(d[0] * ahead.x + d[1] * ahead.y + d[2] * ahead.z, 0);
    double bound = 4 * FLT_EPSILON * (fabs(d[0]) + fabs(d[1]) + fabs(d[2]));  // A dot product's.
    if (!expect_near("a depth", depth, want, bound)) return false;
  }
  return true;
}
