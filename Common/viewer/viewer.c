// The viewer's options and its loop.
#include "viewer/viewer.h"

#include <limits.h>
#include <string.h>

#include "platform.h"
#include "viewer/screen.h"

static int last_frame;  // The loop ends after this one.
static bool started;
static double frame_start, times[1024];  // Of the latest frames.

static void add_key(char *help, size_t size, const char *key, const char *action) {
  size_t used = strlen(help);
  if (action) snprintf(help + used, size - used, "\n%26s%-14s%s", "", key, action);
}

static const char *window_help(const Viewer *viewer) {
  static char help[2048] = "show it in a window, with these keys:";
  add_key(help, sizeof help, "drag, arrows", viewer->drag ? viewer->drag : "orbit");
  add_key(help, sizeof help, "wheel, + -", viewer->drag ? viewer->zoom : "zoom");
  for (const Key *key = viewer->keys; key && key->key; key++) {
    add_key(help, sizeof help, (char[]){key->key, '\0'}, key->help);
  }
  add_key(help, sizeof help, "space", "pause");
  add_key(help, sizeof help, "r", "reset");
  add_key(help, sizeof help, "s", "save a screenshot in the current folder");
  add_key(help, sizeof help, "q, Esc", "quit");
  return help;
}

void viewer_begin(Viewer *viewer, int argc, char **argv, Option *options) {
  if (viewer->frames == 0) viewer->frames = 1;
  if (viewer->width == 0) viewer->width = 1280;
  if (viewer->height == 0) viewer->height = 720;
  enum { WIDTH, HEIGHT, FRAMES };
  const Option ours[] = {
      [WIDTH] = int_option("width", &viewer->width, 1, 8192, "of the frame, in pixels"),
      [HEIGHT] = int_option("height", &viewer->height, 1, 8192, "of the frame, in pixels"),
      [FRAMES] = int_option("frames", &viewer->frames, 1, INT_MAX,
                            "frames to render; a window stays open unless this is given"),
      text_option("image", &viewer->image, "save the last frame as this .png, .jpg or .ppm"),
      flag_option("window", &viewer->window, window_help(viewer)),
  };
  size_t own = 0;
  while (options && options[own].name) own++;
  Option *all = host_alloc(own + COUNT(ours) + 1, sizeof *all), *parsed = all + own;
  for (size_t i = 0; i < own; i++) all[i] = options[i];
  memcpy(parsed, ours, sizeof ours);
  sample_parse(argc, argv, all);
  for (size_t i = 0; i < own; i++) options[i].given = all[i].given;
  if (sample_is_benchmark() && !parsed[WIDTH].given) viewer->width = 1920;
  if (sample_is_benchmark() && !parsed[HEIGHT].given) viewer->height = 1080;
  viewer->sized = parsed[WIDTH].given || parsed[HEIGHT].given;
  last_frame = viewer->window && !parsed[FRAMES].given ? INT_MAX : viewer->frames - 1;
  release(all);

  image_check_path(viewer->image);
  sample_use_gpu(sample_device());
  screen_open(viewer);
}

Image viewer_image(const Viewer *viewer) {
  Image image = {NULL, viewer->width, viewer->height, 3};
  image.rgba =
      viewer->uses_opengl ? screen_read() : DOWNLOAD(viewer->d_pixels, image_pixels(image));
  return image;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void finish(const Viewer *viewer) {
  phase("last frame");
  size_t count = (size_t)viewer->frame + 1, timed = count < COUNT(times) ? count : COUNT(times);
  qsort(times, timed, sizeof *times, ascending);
  double ms = 1e3 * times[(timed - 1) / 2];
  printf("%zu frame%s of %d x %d, %.2f ms each\n", count, count == 1 ? "" : "s", viewer->width,
         viewer->height, ms);
  report_metric("frame_ms", ms, "ms");

  Image image = viewer_image(viewer);
  size_t unwritten = 0;
  for (size_t i = 0; i < image_pixels(image); i++) unwritten += image.rgba[4 * i + 3] != 255;
  expect_true(unwritten == 0, "every pixel is drawn, but %zu are not opaque", unwritten);
  if (viewer->image) {
    image_save(viewer->image, image);
    printf("Saved %s\n", viewer->image);
  } else if (!viewer->window) {
    printf("To see it, run with --window or --image out.png\n");
  }
  release(image.rgba);
  screen_close(viewer);
}

bool viewer_next(Viewer *viewer) {
  int width = viewer->width, height = viewer->height;
  if (started) {
    screen_wait(viewer);
    times[(size_t)viewer->frame % COUNT(times)] = wall_seconds() - frame_start;
    bool quit = viewer->window && !screen_show(viewer, &width, &height);
    if (quit || viewer->frame == last_frame) {
      finish(viewer);
      return false;
    }
    viewer->frame++;
  } else {
    phase("frames");
  }

  viewer->resized = !started || width != viewer->width || height != viewer->height;
  started = true;
  viewer->width = width;
  viewer->height = height;
  viewer->view = camera_view(viewer->camera, height);
  if (!viewer->uses_opengl) {
    size_t pixels = (size_t)width * (size_t)height;
    if (viewer->resized) {
      if (viewer->d_pixels) release(viewer->d_pixels);
      viewer->d_pixels = device_alloc(pixels, sizeof *viewer->d_pixels);
    }
    // The usual poison is opaque white, a fair colour. An alpha of 0 is not.
    CHECK(cudaMemset(viewer->d_pixels, 0, pixels * sizeof *viewer->d_pixels));
    CHECK(cudaDeviceSynchronize());
  }
  screen_prepare(viewer);
  frame_start = wall_seconds();
  return true;
}
