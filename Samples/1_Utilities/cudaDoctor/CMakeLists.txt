cmake_minimum_required(VERSION 3.20...4.1)
project(cudaDoctor NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(cudaDoctor
  SUMMARY "Finds out whether CUDA works here and, if not, names the cause and the fix"
  LEVEL advanced
  TAGS quick
  APIS cudaDriverGetVersion cudaGetDeviceCount cudaMemcpyPeer NVML
  POSIX
  SOURCES scramble.cu main.c evidence.c show.c
    gather/gather.c gather/cards.c gather/kernel_log.c gather/libraries.c gather/probe.c
    gather/system.c gather/trials.c gather/watch.c
    judge/judge.c judge/census.c judge/diagnosis.c judge/gpu_rules.c judge/health_rules.c
    judge/library_rules.c judge/model_rules.c judge/open_causes.c judge/system_rules.c
    judge/nvlink_rules.c judge/visible_rules.c judge/xid_rules.c)
