// One FreeGLUT window. Its callbacks only take notes, so that the loop can stay in main().
#include "opengl/window.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include "opengl/opengl.h"
// GLEW must come first.
#include <GL/freeglut.h>

#include "sample.h"

static Input input;
static char keys[64];  // A slow frame must not lose any.
static jmp_buf on_closing;

static void on_error(const char *format, va_list args) {
  char reason[256];
  vsnprintf(reason, sizeof reason, format, args);
  sample_waive("no window: %s; --image saves a frame without one", reason);
}

static void on_display(void) {}

static void on_reshape(int width, int height) {
  if (width < 1 || height < 1) return;  // Minimised.
  input.width = width;
  input.height = height;
}

static void on_key(unsigned char key, int x, int y) {
  (void)x, (void)y;
  if (key == '+' || key == '=' || key == '-') {
    input.wheel += key == '-' ? -1.0F : 1.0F;
  } else if (strlen(keys) + 1 < sizeof keys) {
    keys[strlen(keys)] = (char)key;
  }
}

static void on_special_key(int key, int x, int y) {
  (void)x, (void)y;
  input.dragged.x += 24 * (float)((key == GLUT_KEY_LEFT) - (key == GLUT_KEY_RIGHT));
  input.dragged.y += 24 * (float)((key == GLUT_KEY_UP) - (key == GLUT_KEY_DOWN));
}

static void on_move(int x, int y) { input.pointer = (float2){(float)x, (float)y}; }

static void on_drag(int x, int y) {
  input.dragged.x += (float)x - input.pointer.x;
  input.dragged.y += (float)y - input.pointer.y;
  on_move(x, y);
}

// With no wheel callback, FreeGLUT reports the wheel as buttons 3 and 4.
static void on_button(int button, int state, int x, int y) {
  if (state == GLUT_DOWN) input.wheel += (float)((button == 3) - (button == 4));
  on_move(x, y);
}

// On return from here FreeGLUT would destroy the context, while CUDA still shares its objects.
static void on_close(void) { longjmp(on_closing, 1); }

void window_open(const char *title, int width, int height) {
  int argc = 1;
  glutInitErrorFunc(on_error);
  glutInit(&argc, (char *[]){(char *)title, NULL});
  glutInitContextVersion(3, 3);
  glutInitContextProfile(GLUT_CORE_PROFILE);
  glutInitDisplayMode(GLUT_RGB | GLUT_DOUBLE);
  glutInitWindowSize(width, height);
  glutCreateWindow(title);
  if (!gl_load()) sample_waive("a window needs OpenGL 3.3; --image saves a frame without one");
  input = (Input){.width = width, .height = height};
  on_move(width / 2, height / 2);
  glutDisplayFunc(on_display);
  glutReshapeFunc(on_reshape);
  glutKeyboardFunc(on_key);
  glutSpecialFunc(on_special_key);
  glutPassiveMotionFunc(on_move);
  glutMotionFunc(on_drag);
  glutMouseFunc(on_button);
}

void window_title(const char *title) { glutSetWindowTitle(title); }
void window_swap(void) { glutSwapBuffers(); }

Input window_input(void) {
  input.dragged = (float2){0, 0};
  input.wheel = 0;
  glutCloseFunc(on_close);
  if (setjmp(on_closing) == 0) {
    glutMainLoopEvent();
  } else {
    input.closed = true;
  }
  glutCloseFunc(NULL);
  input.key = keys[0];
  memmove(keys, keys + 1, sizeof keys - 1);
  return input;
}
