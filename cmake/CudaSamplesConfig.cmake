# find_package(CudaSamples) gives add_sample() and the library sample_common. Call it from the top
# folder of your project, since it enables C and CUDA.
cmake_policy(VERSION 3.20...4.1)
include(${CMAKE_CURRENT_LIST_DIR}/Samples.cmake)
