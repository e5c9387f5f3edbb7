// The part of the viewer that needs OpenGL: the window, and what its keys do.
#include "viewer/screen.h"

#ifdef HAVE_OPENGL
#include "opengl/canvas.h"
#include "opengl/opengl.h"
#include "opengl/window.h"
#include "platform.h"

static Camera home;

static bool has_context(const Viewer *viewer) { return viewer->window || viewer->uses_opengl; }

void screen_open(const Viewer *viewer) {
  home = viewer->camera;
  if (viewer->window) {
    window_open(sample_info.name, viewer->width, viewer->height);
  } else if (viewer->uses_opengl) {
    gl_open_headless();
  } else {
    return;
  }
  const char *renderer = (const char *)glGetString(GL_RENDERER);
  report_fact("opengl", "%s", renderer);
  if (gl_is_on_cuda_gpu()) return;
  if (viewer->uses_opengl)
    sample_waive("OpenGL runs on %s, which CUDA cannot share with", renderer);
  printf("OpenGL runs on another device (%s), so frames are copied through the host.\n", renderer);
}

void screen_close(const Viewer *viewer) {
  if (has_context(viewer)) canvas_unshare();
}

void screen_prepare(const Viewer *viewer) {
  if (has_context(viewer)) canvas_bind(viewer->width, viewer->height);
}

void screen_wait(const Viewer *viewer) {
  CHECK(cudaDeviceSynchronize());
  if (viewer->uses_opengl) CHECK_GL(glFinish());
}

uint8_t *screen_read(void) { return canvas_read(); }

static void save_screenshot(const Viewer *viewer) {
#ifdef HAVE_STB
  const char *ending = "png";
#else
  const char *ending = "ppm";
#endif
  char path[256];
  for (int number = 1;; number++) {
    snprintf(path, sizeof path, "%s-%03d.%s", sample_info.name, number, ending);
    FILE *taken = fopen(path, "rb");
    if (!taken) break;
    fclose(taken);
  }
  Image image = viewer_image(viewer);
  image_save(path, image);
  release(image.rgba);
  printf("Saved %s\n", path);
}

static void show_rate(const Viewer *viewer) {
  static double since;
  static int frames;
  double now = wall_seconds();
  if (viewer->frame == 0) {
    since = now;
    return;
  }
  frames++;
  if (now - since < 0.5) return;
  char title[256];
  snprintf(title, sizeof title, "%s: %.0f frames/s%s", sample_info.name, frames / (now - since),
           viewer->paused ? " (paused)" : "");
  window_title(title);
  since = now;
  frames = 0;
}

bool screen_show(Viewer *viewer, int *width, int *height) {
  if (!viewer->uses_opengl) canvas_fill(viewer->d_pixels);
  canvas_to_window();
  window_swap();
  show_rate(viewer);

  Input input = window_input();
  *width = input.width;
  *height = input.height;
  viewer->pointer = input.pointer;
  viewer->dragged = input.dragged;
  viewer->wheel = input.wheel;
  viewer->key = input.key;
  viewer->reset = input.key == 'r';
  viewer->paused ^= input.key == ' ';
  float turn = 3 / (float)input.height;  // Radians a pixel.
  camera_move(&viewer->camera, -turn * input.dragged.x, turn * input.dragged.y, input.wheel);
  if (viewer->reset) viewer->camera = home;
  if (input.key == 's') save_screenshot(viewer);
  return !input.closed && input.key != 'q' && input.key != '\033';
}

#else
void screen_open(const Viewer *viewer) {
  if (viewer->window || viewer->uses_opengl) {
    sample_waive("built without OpenGL (libglew-dev and freeglut3-dev); --image saves a frame");
  }
}
void screen_close(const Viewer *viewer) { (void)viewer; }
void screen_prepare(const Viewer *viewer) { (void)viewer; }
void screen_wait(const Viewer *viewer) {
  (void)viewer;
  CHECK(cudaDeviceSynchronize());
}
uint8_t *screen_read(void) { return NULL; }
bool screen_show(Viewer *viewer, int *width, int *height) {
  (void)viewer, (void)width, (void)height;
  return false;
}
#endif
