cmake_minimum_required(VERSION 3.20...4.1)
project(tileTranspose NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(tileTranspose
  SUMMARY "Transposes a matrix through views of tiles, with masked edges"
  LEVEL intermediate
  TAGS benchmark
  APIS cuda::tiles::tensor_span cuda::tiles::partition_view cuda::tiles::transpose
  SOURCES main.c tile_transpose.cu
  TILE MIN_TOOLKIT 13.3 MIN_ARCH 80)
