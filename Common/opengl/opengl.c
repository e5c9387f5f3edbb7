// OpenGL's chores: errors, shaders and framebuffers.
#include "opengl/opengl.h"

#include "sample.h"

void check_gl(const char *call, const char *file, int line) {
  GLenum error = glGetError();
  switch (error) {
    case GL_NO_ERROR:
      return;
      FAIL_CASE(GL_INVALID_ENUM, "a constant is not valid here");
      FAIL_CASE(GL_INVALID_VALUE, "a number is out of range");
      FAIL_CASE(GL_INVALID_OPERATION, "the present state does not allow this");
      FAIL_CASE(GL_INVALID_FRAMEBUFFER_OPERATION, "the framebuffer is not complete");
      FAIL_CASE(GL_OUT_OF_MEMORY, "memory ran out");
    default:
      api_failed(call, file, line, (int)error, "an OpenGL error", NULL, NULL);
  }
}

bool gl_load(void) {
  glewExperimental = GL_TRUE;  // Or an old GLEW loads nothing in a core profile.
  glewInit();    // Under EGL it reports that GLX is missing, but only after loading OpenGL itself.
  glGetError();  // It may also have asked something that a core profile no longer answers.
  return GLEW_VERSION_3_3;
}

bool gl_is_on_cuda_gpu(void) {
  int gpus[16];
  unsigned count = 0;
  if (cudaGLGetDevices(&count, gpus, COUNT(gpus), cudaGLDeviceListAll) != cudaSuccess) {
    cudaGetLastError();  // That error is an answer, and must not fail a later check.
    return false;
  }
  return count > 0 && gpus[0] == sample_device();
}

static void add_shader(GLuint program, GLenum kind, const char *source) {
  GLuint shader = glCreateShader(kind);
  glShaderSource(shader, 1, &source, NULL);
  glCompileShader(shader);
  GLint compiled = 0;
  char log[900] = "";
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  glGetShaderInfoLog(shader, sizeof log, NULL, log);
  if (!compiled) sample_fail("A shader does not compile:\n%s", log);
  glAttachShader(program, shader);
  glDeleteShader(shader);  // It lives as long as the program does.
}

GLuint gl_program(const char *vertex_source, const char *fragment_source) {
  GLuint program = glCreateProgram();
  add_shader(program, GL_VERTEX_SHADER, vertex_source);
  add_shader(program, GL_FRAGMENT_SHADER, fragment_source);
  CHECK_GL(glLinkProgram(program));
  GLint linked = 0;
  char log[900] = "";
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  glGetProgramInfoLog(program, sizeof log, NULL, log);
  if (!linked) sample_fail("The shaders do not link:\n%s", log);
  return program;
}

void gl_target_resize(GlTarget *target, int width, int height) {
  glDeleteFramebuffers(1, &target->framebuffer);
  glDeleteTextures(1, &target->texture);
  glDeleteRenderbuffers(1, &target->depth);
  *target = (GlTarget){.width = width, .height = height};
  GLint texture = 0, framebuffer = 0;
  glGetIntegerv(GL_TEXTURE_BINDING_2D, &texture);
  glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);

  glGenTextures(1, &target->texture);
  glBindTexture(GL_TEXTURE_2D, target->texture);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);  // It has no mipmaps.
  CHECK_GL(
      glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL));
  glGenRenderbuffers(1, &target->depth);
  glBindRenderbuffer(GL_RENDERBUFFER, target->depth);
  CHECK_GL(glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, width, height));
  glGenFramebuffers(1, &target->framebuffer);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target->framebuffer);
  glFramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target->texture, 0);
  glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                            target->depth);

  glBindTexture(GL_TEXTURE_2D, (GLuint)texture);
  CHECK_GL(glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)framebuffer));
}
