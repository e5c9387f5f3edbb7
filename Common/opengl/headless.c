// An OpenGL context with no display: EGL can make one straight on a device.
#include "opengl/opengl.h"
// GLEW must come first.
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "sample.h"

static bool try_device(EGLDeviceEXT device) {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
  if (!eglInitialize(display, NULL, NULL)) return false;
  // clang-format off
  const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
                         EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                         EGL_NONE};
  // clang-format on
  eglBindAPI(EGL_OPENGL_API);
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core);
  if (context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) && gl_load() &&
      gl_is_on_cuda_gpu()) {
    return true;
  }
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglTerminate(display);
  return false;
}

void gl_open_headless(void) {
  PFNEGLQUERYDEVICESEXTPROC query_devices =
      (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
  EGLDeviceEXT devices[64];
  EGLint count = 0;
  if (!query_devices || !query_devices(COUNT(devices), devices, &count)) count = 0;
  // EGL and CUDA number the GPUs in their own ways, so CUDA is asked about each context.
  for (int i = 0; i < count; i++) {
    if (try_device(devices[i])) return;
  }
  sample_waive(
      "EGL has no OpenGL driver for this GPU; a container needs NVIDIA_DRIVER_CAPABILITIES=all");
}
