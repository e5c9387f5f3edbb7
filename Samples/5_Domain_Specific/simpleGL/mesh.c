// The OpenGL half. There is no CUDA here.
#include "mesh.h"

#include "buffers.h"
#include "opengl/opengl.h"

static const char VERTEX_SHADER[] =
    "#version 330 core\n"
    "layout(location = 0) in vec3 position;\n"
    "uniform mat4 matrix;\n"
    "out vec3 p;\n"
    "void main() { p = position; gl_Position = matrix * vec4(position, 1); }\n";

static const char FRAGMENT_SHADER[] =
    "#version 330 core\n"
    "in vec3 p;\n"
    "uniform vec3 eye;\n"
    "out vec4 colour;\n"
    "void main() {\n"
    "  vec3 n = normalize(cross(dFdx(p), dFdy(p))), light = normalize(vec3(-2, 3, -1));\n"
    "  vec3 mirrored = reflect(normalize(p - eye), n);\n"
    "  vec3 c = mix(vec3(0, 0.02, 0.14), vec3(0, 0.5, 0.6), smoothstep(-0.06, 0.08, p.y));\n"
    "  c *= 0.2 + max(dot(n, light), 0.0);\n"
    "  c += vec3(1, 0.7, 0.4) * pow(max(dot(mirrored, light), 0.0), 24.0);\n"
    "  float fade = smoothstep(0.8, 1.0, length(p.xz));\n"
    "  colour = vec4(mix(sqrt(c), vec3(0.02, 0.03, 0.07), fade), 1);\n"
    "}\n";

Mesh mesh_new(int cells) {
  Mesh mesh = {gl_program(VERTEX_SHADER, FRAGMENT_SHADER), 0, cells};
  GLuint side = (GLuint)cells + 1, count = 0, layout, index_buffer;
  GLuint *indices = host_alloc((size_t)cells * (size_t)cells, 6 * sizeof *indices);
  const GLuint corners[6] = {0, side + 1, 1, 0, side, side + 1};  // Two triangles a cell.
  for (GLuint row = 0; row + 1 < side; row++) {
    for (GLuint column = 0; column + 1 < side; column++) {
      for (int i = 0; i < 6; i++) indices[count++] = row * side + column + corners[i];
    }
  }
  glGenVertexArrays(1, &layout);
  glBindVertexArray(layout);
  glGenBuffers(1, &index_buffer);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, index_buffer);
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *indices), indices,
               GL_STATIC_DRAW);
  release(indices);

  glGenBuffers(1, &mesh.vertex_buffer);
  glBindBuffer(GL_ARRAY_BUFFER, mesh.vertex_buffer);
  glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(sizeof(float3) * side * side), NULL, GL_DYNAMIC_DRAW);
  glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
  CHECK_GL(glEnableVertexAttribArray(0));
  return mesh;
}

void mesh_draw(Mesh mesh, const float matrix[16], float3 eye) {
  glEnable(GL_DEPTH_TEST);
  glClearColor(0.02F, 0.03F, 0.07F, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glUseProgram(mesh.program);
  glUniformMatrix4fv(glGetUniformLocation(mesh.program, "matrix"), 1, GL_FALSE, matrix);
  glUniform3f(glGetUniformLocation(mesh.program, "eye"), eye.x, eye.y, eye.z);
  CHECK_GL(glDrawElements(GL_TRIANGLES, 6 * mesh.cells * mesh.cells, GL_UNSIGNED_INT, NULL));
}
