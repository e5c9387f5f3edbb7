// One FreeGLUT window with an OpenGL context, asked for its input once a frame. For the viewer.
#ifndef COMMON_OPENGL_WINDOW_H
#define COMMON_OPENGL_WINDOW_H

#include <stdbool.h>
#include <vector_types.h>

typedef struct {
  int width, height;
  float2 pointer;
  float2 dragged;  // Since the call before. The arrow keys drag too.
  float wheel;     // Likewise, with + and -.
  char key;        // The oldest that has not been handed out, or 0.
  bool closed;     // The user asks for that. The context lives on until the program ends.
} Input;

void window_open(const char *title, int width, int height);  // Or waives the sample.
void window_title(const char *title);
void window_swap(void);
Input window_input(void);

#endif
