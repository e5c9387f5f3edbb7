cmake_minimum_required(VERSION 3.20...4.1)
project(postProcessGL NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(postProcessGL
  SUMMARY "Adds a glow, in CUDA, to a texture that OpenGL has rendered"
  LEVEL intermediate
  TAGS visual
  APIS cudaGraphicsGLRegisterImage cudaGraphicsSubResourceGetMappedArray cudaCreateSurfaceObject
  REPLACES simpleCUDA2GL
  SOURCES main.c scene.c glow.cu
  LIBRARIES viewer opengl)
