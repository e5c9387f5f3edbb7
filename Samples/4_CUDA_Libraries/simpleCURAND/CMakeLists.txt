cmake_minimum_required(VERSION 3.20...4.1)
project(simpleCURAND NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(simpleCURAND
  SUMMARY "Fills GPU memory with cuRAND's generators, and tests what they make"
  LEVEL beginner
  TAGS quick
  APIS curandCreateGenerator curandCreateGeneratorHost curandSetPseudoRandomGeneratorSeed
    curandSetGeneratorOffset curandGenerateUniform curandGenerateNormal
  REPLACES MersenneTwisterGP11213 SobolQRNG quasirandomGenerator
  SOURCES main.c statistics.c
  LIBRARIES curand)
