// The part of the viewer that needs OpenGL, if there is any to do. For viewer.c alone.
#ifndef COMMON_VIEWER_SCREEN_H
#define COMMON_VIEWER_SCREEN_H

#include "viewer/viewer.h"

void screen_open(const Viewer *viewer);
void screen_close(const Viewer *viewer);

void screen_prepare(const Viewer *viewer);  // Before a frame is drawn.
void screen_wait(const Viewer *viewer);     // Until CUDA and OpenGL have drawn it.
uint8_t *screen_read(void);                 // What OpenGL drew, as an Image's pixels.

// Shows the frame and acts on the user's input. Gives the window's size; false means quit.
bool screen_show(Viewer *viewer, int *width, int *height);

#endif
