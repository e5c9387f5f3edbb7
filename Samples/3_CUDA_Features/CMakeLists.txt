cmake_minimum_required(VERSION 3.20...4.1)
project(3_CUDA_Features NONE)
include(../../cmake/Samples.cmake)
add_subdirectories(.)
