# Language levels, warnings and debugging options, for all of our targets.
include_guard(GLOBAL)

option(ENABLE_CUDA_DEBUG "Compile kernels with -G, for cuda-gdb" OFF)
option(SAMPLES_WERROR "Treat warnings as errors" OFF)
option(SAMPLES_SANITIZE "Build C code with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

function(samples_compiler_options target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON CUDA_STANDARD 17 CUDA_STANDARD_REQUIRED ON)
  set(c -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wvla)
  set(cuda -Xcompiler=-Wall,-Wextra -Wno-deprecated-gpu-targets
    $<IF:$<BOOL:${ENABLE_CUDA_DEBUG}>,-G,-lineinfo>)
  if(SAMPLES_WERROR)
    list(APPEND c -Werror)
    list(APPEND cuda --Werror=all-warnings -Xcompiler=-Werror)
  endif()
  if(SAMPLES_SANITIZE)
    list(APPEND c -g -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_link_options(${target} PRIVATE $<HOST_LINK:-fsanitize=address$<COMMA>undefined>)
  endif()
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANG_AND_ID:C,GNU,Clang>:${c}>" "$<$<COMPILE_LANGUAGE:CUDA>:${cuda}>")
endfunction()
