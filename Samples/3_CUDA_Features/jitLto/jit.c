// NVRTC compiles and nvJitLink links. What passes between them decides what can be optimised.
#include "jit.h"

#include <nvJitLink.h>

#include "check_nvrtc.h"
#include "sample.h"

#define CHECK_LINK(linker, call) check_link(&(linker), (call), #call, __FILE__, __LINE__)

// The code says little; the linker's log names the symbol or option at fault.
static void check_link(const nvJitLinkHandle *linker, nvJitLinkResult result, const char *call,
                       const char *file, int line) {
  if (result == NVJITLINK_SUCCESS) return;
  size_t size = 0;
  if (*linker) nvJitLinkGetErrorLogSize(*linker, &size);
  char *log = host_alloc(size + 1, 1);
  if (size) nvJitLinkGetErrorLog(*linker, log);
  api_failed(call, file, line, (int)result, "an nvJitLinkResult", log, NULL);
}

// With `lto` the result is the compiler's intermediate form, which can still be inlined.
// Without, it is finished machine code, in which the linker only fills in addresses.
static char *compile(Source source, const char *arch_option, bool lto, size_t *size) {
  nvrtcProgram program;
  CHECK_NVRTC(nvrtcCreateProgram(&program, source.text, source.name, 0, NULL, NULL));
  const char *options[] = {arch_option, "--relocatable-device-code=true", "-dlto"};
  nvrtcResult compiled = nvrtcCompileProgram(program, lto ? 3 : 2, options);
  CHECK_NVRTC(nvrtcGetProgramLogSize(program, size));
  char *log = host_alloc(*size, 1);
  CHECK_NVRTC(nvrtcGetProgramLog(program, log));
  fputs(log, stderr);
  CHECK_NVRTC(compiled);

  CHECK_NVRTC(lto ? nvrtcGetLTOIRSize(program, size) : nvrtcGetCUBINSize(program, size));
  char *code = host_alloc(*size, 1);
  CHECK_NVRTC(lto ? nvrtcGetLTOIR(program, code) : nvrtcGetCUBIN(program, code));
  CHECK_NVRTC(nvrtcDestroyProgram(&program));
  return code;
}

void *compile_and_link(const Source *sources, size_t count, int arch, bool lto) {
  char arch_option[32];
  snprintf(arch_option, sizeof arch_option, "-arch=sm_%d", arch);
  const char *options[] = {arch_option, "-lto"};
  nvJitLinkHandle linker = NULL;
  CHECK_LINK(linker, nvJitLinkCreate(&linker, lto ? 2 : 1, options));

  size_t size = 0;
  nvJitLinkInputType type = lto ? NVJITLINK_INPUT_LTOIR : NVJITLINK_INPUT_CUBIN;
  for (size_t i = 0; i < count; i++) {
    char *code = compile(sources[i], arch_option, lto, &size);
    CHECK_LINK(linker, nvJitLinkAddData(linker, type, code, size, sources[i].name));
  }
  CHECK_LINK(linker, nvJitLinkComplete(linker));
  CHECK_LINK(linker, nvJitLinkGetLinkedCubinSize(linker, &size));
  void *cubin = host_alloc(size, 1);
  CHECK_LINK(linker, nvJitLinkGetLinkedCubin(linker, cubin));
  CHECK_LINK(linker, nvJitLinkDestroy(&linker));
  return cubin;
}
