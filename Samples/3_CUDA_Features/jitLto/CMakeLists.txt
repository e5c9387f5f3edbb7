cmake_minimum_required(VERSION 3.20...4.1)
project(jitLto NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(jitLto
  SUMMARY "Links a kernel with a plug-in function at run time, and inlines it through LTO"
  LEVEL advanced
  APIS nvrtcGetLTOIR nvJitLinkCreate nvJitLinkAddData nvJitLinkComplete nvJitLinkGetLinkedCubin
  SOURCES main.c jit.c
  EMBED integrate.cu integrand.cu
  LIBRARIES nvrtc nvjitlink)
