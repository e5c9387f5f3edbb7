cmake_minimum_required(VERSION 3.20...4.1)
project(tileVectorAdd NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(tileVectorAdd
  SUMMARY "Adds two vectors in the tile model, where a kernel works on arrays and has no threads"
  LEVEL beginner
  APIS __tile_global__ cuda::tiles::iota cuda::tiles::load_masked cuda::tiles::store_masked
  REPLACES helloTile
  SOURCES main.c tile_add.cu
  TILE MIN_TOOLKIT 13.3 MIN_ARCH 80)
