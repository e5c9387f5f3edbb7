// The OpenGL half: a square of triangles, whose vertex buffer someone else fills.
#ifndef MESH_H
#define MESH_H

#include <vector_types.h>

typedef struct {
  unsigned program, vertex_buffer;
  int cells;  // Along a side.
} Mesh;

Mesh mesh_new(int cells);
void mesh_draw(Mesh mesh, const float matrix[16], float3 eye);

#endif
