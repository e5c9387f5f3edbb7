// The OpenGL half. The vertex shader makes each cube from its number, so there are no buffers.
#include "scene.h"

#include "opengl/opengl.h"

static const char VERTEX_SHADER[] =
    "#version 330 core\n"
    "uniform mat4 matrix;\n"
    "uniform float time;\n"
    "out vec3 p, corner;\n"
    "flat out int cube;\n"
    "mat2 turn(float a) { return mat2(cos(a), sin(a), -sin(a), cos(a)); }\n"
    "void main() {\n"
    "  cube = gl_InstanceID;\n"
    "  int face = gl_VertexID / 6, k = gl_VertexID % 3 + gl_VertexID / 3 % 2;\n"
    "  corner = 2.0 * vec3(k & 1, k >> 1, face & 1) - 1.0;\n"
    "  corner = face < 2 ? corner : face < 4 ? corner.zxy : corner.yzx;\n"
    "  p = (0.032 + 0.016 * sin(2.4 * cube)) * corner;\n"
    "  p.xy *= turn(time + cube);\n"
    "  p.yz *= turn(0.7 * cube);\n"
    "  p += 0.075 * sin(vec3(1.7, 2.9, 4.3) * cube);\n"
    "  float a = 6.283185 * cube / 600.0 + 0.05 * time, r = 1.0 + 0.45 * cos(3.0 * a);\n"
    "  p += vec3(r * cos(2.0 * a), 0.45 * sin(3.0 * a), r * sin(2.0 * a));\n"
    "  gl_Position = matrix * vec4(p, 1);\n"
    "}\n";

static const char FRAGMENT_SHADER[] =
    "#version 330 core\n"
    "in vec3 p, corner;\n"
    "flat in int cube;\n"
    "out vec4 colour;\n"
    "void main() {\n"
    "  vec3 n = normalize(cross(dFdx(p), dFdy(p))), a = abs(corner);\n"
    "  vec3 c = vec3(0.16, 0.2, 0.32) * (1.0 + 0.75 * dot(n, normalize(vec3(-1, 3, 1))));\n"
    "  vec3 neon = min(0.7 + 0.6 * cos(6.283185 * cube / 600.0 + vec3(0, 2.1, 4.2)), 1.0);\n"
    "  bool on_edge = a.x + a.y + a.z - min(a.x, min(a.y, a.z)) > 1.8;\n"
    "  if (cube % 5 == 0) c = neon * (on_edge ? 1.0 : 0.75);\n"
    "  colour = vec4(c, 1);\n"
    "}\n";

unsigned scene_new(void) {
  GLuint layout;  // A core profile wants one, even if it is empty.
  glGenVertexArrays(1, &layout);
  glBindVertexArray(layout);
  return gl_program(VERTEX_SHADER, FRAGMENT_SHADER);
}

void scene_draw(unsigned program, const float matrix[16], float time) {
  glEnable(GL_DEPTH_TEST);
  glClearColor(0.02F, 0.02F, 0.05F, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glUseProgram(program);
  glUniformMatrix4fv(glGetUniformLocation(program, "matrix"), 1, GL_FALSE, matrix);
  glUniform1f(glGetUniformLocation(program, "time"), time);
  CHECK_GL(glDrawArraysInstanced(GL_TRIANGLES, 0, 36, 600));
}
