cmake_minimum_required(VERSION 3.20...4.1)
project(CudaSamples VERSION 0.1.0 LANGUAGES NONE)
include(cmake/Samples.cmake)

add_subdirectories(Samples)
add_subdirectory(Runner)

option(SAMPLES_TESTS "Build the project's own tests" OFF)
if(SAMPLES_TESTS)
  add_subdirectory(tests)
endif()
