cmake_minimum_required(VERSION 3.20...4.1)
project(Mandelbrot NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(Mandelbrot
  SUMMARY "Pans and zooms the Mandelbrot set, in float and then in double"
  LEVEL beginner
  TAGS visual
  APIS dim3 fma
  SOURCES main.c mandelbrot.cu
  LIBRARIES viewer)
