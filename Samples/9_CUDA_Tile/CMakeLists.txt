cmake_minimum_required(VERSION 3.20...4.1)
project(9_CUDA_Tile NONE)
include(../../cmake/Samples.cmake)
add_subdirectories(.)
