cmake_minimum_required(VERSION 3.20...4.1)
project(CudaSamples VERSION 0.1.0 LANGUAGES NONE)
if(NOT CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  # Fetched by another project, which gets Common and add_sample() from find_package(CudaSamples).
  set(CudaSamples_DIR ${PROJECT_SOURCE_DIR}/cmake CACHE PATH "Holds CudaSamplesConfig.cmake" FORCE)
  return()
endif()
include(cmake/Samples.cmake)

add_subdirectories(Samples)
add_subdirectory(Runner)
include(cmake/package.cmake)

option(SAMPLES_TESTS "Build the project's own tests" OFF)
if(SAMPLES_TESTS)
  add_subdirectory(tests)
endif()
