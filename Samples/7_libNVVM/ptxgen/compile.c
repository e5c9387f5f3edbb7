// The life of a libNVVM program: add modules, verify, compile, read the PTX.
#include "compile.h"

#include "check_nvvm.h"
#include "sample.h"

// The toolkit's nvvm/libdevice/libdevice.10.bc, which the build links in.
extern const char libdevice_10_bc[];
extern const size_t libdevice_10_bc_size;

// Each step replaces the log, which holds warnings too.
static nvvmResult with_log(nvvmProgram program, nvvmResult result) {
  size_t size;
  CHECK_NVVM(nvvmGetProgramLogSize(program, &size));
  char *log = host_alloc(size, 1);
  CHECK_NVVM(nvvmGetProgramLog(program, log));
  if (*log) fprintf(stderr, "%s\n", log);
  return result;
}

char *compile(const Module *modules, size_t count, int architecture) {
  nvvmProgram program;
  CHECK_NVVM(nvvmCreateProgram(&program));
  for (size_t i = 0; i < count; i++) {
    CHECK_NVVM(nvvmAddModuleToProgram(program, modules[i].data, modules[i].size, modules[i].name));
  }
  // From a lazy module, only what the others call is taken.
  CHECK_NVVM(
      nvvmLazyAddModuleToProgram(program, libdevice_10_bc, libdevice_10_bc_size, "libdevice"));

  char target[32], *ptx = NULL;
  snprintf(target, sizeof target, "-arch=compute_%d", architecture);
  const char *options[] = {target};
  // The compiler trusts its input, and only the verifier looks for what NVVM IR forbids.
  nvvmResult result = with_log(program, nvvmVerifyProgram(program, COUNT(options), options));
  if (result == NVVM_SUCCESS) {
    result = with_log(program, nvvmCompileProgram(program, COUNT(options), options));
  }
  if (result == NVVM_SUCCESS) {
    size_t size;
    CHECK_NVVM(nvvmGetCompiledResultSize(program, &size));
    ptx = host_alloc(size, 1);
    CHECK_NVVM(nvvmGetCompiledResult(program, ptx));
  }
  CHECK_NVVM(nvvmDestroyProgram(&program));
  return ptx;
}
