// Usage: close_button WINDOW. Sends what a window manager sends when its close button is clicked.
#include <X11/Xlib.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  Display *display = XOpenDisplay(NULL);
  if (argc != 2 || !display) return 1;
  Window window = strtoul(argv[1], NULL, 0);
  XEvent event = {.xclient = {.type = ClientMessage,
                              .window = window,
                              .message_type = XInternAtom(display, "WM_PROTOCOLS", False),
                              .format = 32,
                              .data.l = {(long)XInternAtom(display, "WM_DELETE_WINDOW", False)}}};
  XSendEvent(display, window, False, NoEventMask, &event);
  return XCloseDisplay(display);
}
