# Finds nvcc and its toolkit, and gives advice where they cannot work. Exports include this too.
include_guard(GLOBAL)

# Sets CMAKE_CUDA_COMPILER. Call it before enable_language(CUDA), whose own errors are obscure.
function(find_nvcc)
  if(CMAKE_CUDA_COMPILER_VERSION OR SAMPLES_NVCC_WORKS)
    return()
  endif()
  if(NOT CMAKE_CUDA_COMPILER AND DEFINED ENV{CUDACXX})
    set(CMAKE_CUDA_COMPILER $ENV{CUDACXX})
  endif()
  if(CMAKE_CUDA_COMPILER)
    find_program(SAMPLES_NVCC ${CMAKE_CUDA_COMPILER})
  else()
    find_program(SAMPLES_NVCC nvcc PATHS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT ENV CUDA_HOME
      ENV CUDA_PATH PATH_SUFFIXES bin NO_DEFAULT_PATH)
    file(GLOB versioned /usr/local/cuda-*)
    list(SORT versioned COMPARE NATURAL ORDER DESCENDING)
    find_program(SAMPLES_NVCC nvcc PATHS /usr/local/cuda /opt/cuda ${versioned} PATH_SUFFIXES bin)
  endif()
  set(nvcc ${SAMPLES_NVCC})
  unset(SAMPLES_NVCC CACHE)
  if(NOT nvcc)
    message(FATAL_ERROR "nvcc was not found. Install the CUDA toolkit, 12.0 or later (the driver "
      "alone has no compiler), or name its folder with -DCUDAToolkit_ROOT=... or CUDA_HOME.")
  endif()

  execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE banner ERROR_VARIABLE banner)
  if(NOT banner MATCHES "release ([0-9]+\\.[0-9]+)")
    message(FATAL_ERROR "${nvcc} does not run as nvcc:\n${banner}")
  elseif(CMAKE_MATCH_1 VERSION_LESS 12.0)
    message(FATAL_ERROR "${nvcc} is CUDA ${CMAKE_MATCH_1}, and 12.0 or later is needed. Install a "
      "newer toolkit, and name its folder with -DCUDAToolkit_ROOT=... or CUDA_HOME.")
  endif()
  check_host_compiler(${nvcc})
  set(CMAKE_CUDA_COMPILER ${nvcc} CACHE FILEPATH "CUDA compiler" FORCE)
  set(SAMPLES_NVCC_WORKS TRUE CACHE INTERNAL "")
endfunction()

function(check_host_compiler nvcc)
  separate_arguments(flags NATIVE_COMMAND "${CMAKE_CUDA_FLAGS} $ENV{CUDAFLAGS}")
  if(DEFINED ENV{CUDAHOSTCXX})
    list(APPEND flags -ccbin $ENV{CUDAHOSTCXX})
  elseif(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND flags -ccbin ${CMAKE_CUDA_HOST_COMPILER})
  endif()
  set(probe ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/host_compiler_probe)
  file(WRITE ${probe}.cu "")
  execute_process(COMMAND ${nvcc} ${flags} -ptx ${probe}.cu -o ${probe}.ptx
    RESULT_VARIABLE failed OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(output MATCHES "unsupported (GNU|clang) version[^\n]*")
    message(FATAL_ERROR "The host compiler is too new for this CUDA toolkit. Install a newer "
      "toolkit, or an older compiler and name it, as in CUDAHOSTCXX=g++-12. nvcc says: "
      "${CMAKE_MATCH_0}")
  elseif(output MATCHES "exception specification is incompatible")
    message(FATAL_ERROR "This system's C library (glibc 2.41 or later) is too new for this CUDA "
      "toolkit. Install a newer toolkit. nvcc says:\n${output}")
  elseif(failed)
    message(FATAL_ERROR "nvcc cannot compile an empty file. It needs a C++ compiler (g++) and the "
      "toolkit's headers. It says:\n${output}")
  endif()
endfunction()

# find_package(CUDAToolkit), held to nvcc's own toolkit: CMAKE_PREFIX_PATH may lead to another.
macro(find_toolkit)
  set(users_prefix_path "${CMAKE_PREFIX_PATH}")
  set(users_library_path "${CMAKE_LIBRARY_PATH}")
  set(CMAKE_PREFIX_PATH "")
  set(CMAKE_LIBRARY_PATH ${CMAKE_CUDA_HOST_IMPLICIT_LINK_DIRECTORIES})  # Those that nvcc uses.
  list(FILTER CMAKE_LIBRARY_PATH EXCLUDE REGEX "/stubs/?$")
  set(CMAKE_FIND_USE_CMAKE_ENVIRONMENT_PATH FALSE)
  find_package(CUDAToolkit REQUIRED)
  set(CMAKE_PREFIX_PATH "${users_prefix_path}")
  set(CMAKE_LIBRARY_PATH "${users_library_path}")
  unset(CMAKE_FIND_USE_CMAKE_ENVIRONMENT_PATH)
  # CMake may have come upon a link to the runtime, in a folder that holds little else.
  file(REAL_PATH ${CUDA_CUDART} CUDAToolkit_LIBRARY_DIR)
  cmake_path(GET CUDAToolkit_LIBRARY_DIR PARENT_PATH CUDAToolkit_LIBRARY_DIR)

  # GCC 12 for Arm crashes when it vectorises a running maximum of floats in a double.
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64" AND CMAKE_C_COMPILER_VERSION MATCHES "^12[.]")
    add_compile_options("$<$<COMPILE_LANGUAGE:C>:-fno-builtin-fmax;-fno-builtin-fmin>")
  endif()
endmacro()
