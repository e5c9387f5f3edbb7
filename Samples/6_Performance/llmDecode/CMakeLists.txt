cmake_minimum_required(VERSION 3.20...4.1)
project(llmDecode NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(llmDecode
  SUMMARY "A Llama-family language model, from a kernel for each operation to one persistent kernel"
  LEVEL advanced
  TAGS benchmark
  APIS cudaLaunchCooperativeKernel cudaStreamBeginCapture cudaGraphLaunch __ldcs
  LIBRARIES cublas cjson
  SOURCES main.c checkpoint.c cublas_products.c decoder.c json_file.c model.c model_config.c
    reference.c reply.c safetensors.c llm_decode.cu llm_operations.cu)
