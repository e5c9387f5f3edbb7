# Cross-builds for Jetson and Arm servers; see docs/platforms.md.
# TARGET_FS is a copy of the target's root folder, in which further libraries are looked for.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
if(NOT CMAKE_C_COMPILER)
  set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
endif()
if(NOT CMAKE_CUDA_HOST_COMPILER)
  set(CMAKE_CUDA_HOST_COMPILER aarch64-linux-gnu-g++)
endif()

list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES TARGET_FS)
if(TARGET_FS)
  set(CMAKE_SYSROOT ${TARGET_FS})
  set(CMAKE_CUDA_FLAGS_INIT -Xcompiler=--sysroot=${TARGET_FS})
endif()
list(APPEND CMAKE_FIND_ROOT_PATH /usr/aarch64-linux-gnu)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

# This machine's mpicc and pkg-config files describe the wrong processor.
if(NOT MPI_C_COMPILER)
  set(MPI_SKIP_COMPILER_WRAPPER TRUE)
endif()
set(ENV{PKG_CONFIG_LIBDIR} ${TARGET_FS}/usr/lib/aarch64-linux-gnu/pkgconfig)
set(ENV{PKG_CONFIG_SYSROOT_DIR} "${TARGET_FS}")
