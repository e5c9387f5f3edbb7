cmake_minimum_required(VERSION 3.20...4.1)
project(nppFilters NONE)
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Samples.cmake)
  message(FATAL_ERROR "This folder builds only inside the suite. For a copy that builds anywhere, "
    "run this in the suite: cmake -P cmake/export.cmake ${PROJECT_NAME} <folder>")
endif()
include(../../../cmake/Samples.cmake)

add_sample(nppFilters
  SUMMARY "Blurs your picture, equalises it and finds its edges with NPP"
  LEVEL beginner
  TAGS visual
  APIS NppStreamContext nppiFilterBoxBorder nppiHistogramEven nppiLUTPalette nppiFilterCannyBorder
  REPLACES boxFilterNPP cannyEdgeDetectorNPP FilterBorderControlNPP histEqualizationNPP
    freeImageInteropNPP
  SOURCES main.c checks.c
  LIBRARIES viewer npp)
