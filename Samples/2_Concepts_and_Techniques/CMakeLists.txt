cmake_minimum_required(VERSION 3.20...4.1)
project(2_Concepts_and_Techniques NONE)
include(../../cmake/Samples.cmake)
add_subdirectories(.)
