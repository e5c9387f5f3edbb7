# Declares, finds and links the libraries that samples name. Exports include this too.
include_guard(GLOBAL)

set(SAMPLES_WITHOUT "" CACHE STRING "Libraries to treat as missing from the system, such as mpi;nccl")
set(SAMPLES_TOOLKIT_EXTRAS "$ENV{SAMPLES_TOOLKIT_EXTRAS}" CACHE PATH
  "A folder whose include/ and lib/ hold parts that the toolkit lacks, such as NPP from pip")

# TITLE           its name in messages
# PACKAGE         what brings it
# TARGETS         what to link
# FIND            arguments of the find_package() that defines the targets; CUDAToolkit by default
# TOOLKIT_HEADER  a header that the toolkit in use must hold
# HEADER, FILE    a header and libraries to look for, where CMake knows no target
# STATIC          prefer its archive, so that programs start on hosts that lack the library
# SCRIPT          cmake/<name>.cmake finds it, in need_<name>()
# PART            the folder Common/<name>, built for the samples that ask for it
# NEEDS, WANTS    what it must have, and what its code uses where found (it then sees HAVE_<NAME>)
# ESSENTIAL       part of a sound install: without it, its samples count as failed
function(declare_library name)
  set_property(GLOBAL PROPERTY sample_library_${name} "${ARGN}")
endfunction()

# Sets library_TITLE and so on.
macro(read_library name)
  get_property(library_words GLOBAL PROPERTY sample_library_${name})
  if(NOT library_words)
    message(FATAL_ERROR "'${name}' is not declared in cmake/libraries.cmake.")
  endif()
  cmake_parse_arguments(library "ESSENTIAL;STATIC;SCRIPT;PART"
    "TITLE;PACKAGE;TOOLKIT_HEADER;HEADER" "TARGETS;FIND;FILE;NEEDS;WANTS" ${library_words})
endmacro()

# Sets `links` and `defines` for the libraries that are there, and `missing` to the first of `needed`
# that is not. If `user` can be built, tells what it does without.
function(find_sample_libraries user needed wanted)
  set(found_links "")
  set(found_defines "")
  set(absent "")
  foreach(library IN LISTS needed wanted)
    find_sample_library(found ${library})
    read_library(${library})
    if(NOT found STREQUAL "NOTFOUND")
      list(APPEND found_links ${found})
      string(TOUPPER HAVE_${library} define)
      list(APPEND found_defines ${define})
    elseif(library IN_LIST needed)
      set(absent ${library})
      break()
    elseif(COMMAND note_left_out)
      note_left_out("${user}, in part" "${library_TITLE} was not found" "${library_PACKAGE}")
    else()
      message(STATUS "${user} does without ${library_TITLE} (install ${library_PACKAGE})")
    endif()
  endforeach()
  set(links "${found_links}" PARENT_SCOPE)
  set(defines "${found_defines}" PARENT_SCOPE)
  set(missing "${absent}" PARENT_SCOPE)
endfunction()

# link_sample_libraries(<target> [NEEDS <library>...] [WANTS <library>...]) stops for what it NEEDS.
function(link_sample_libraries target)
  cmake_parse_arguments(PARSE_ARGV 1 target "" "" "NEEDS;WANTS")
  find_sample_libraries(${target} "${target_NEEDS}" "${target_WANTS}")
  if(missing)
    read_library(${missing})
    message(FATAL_ERROR "${library_TITLE} was not found. Install ${library_PACKAGE}.")
  endif()
  target_link_libraries(${target} PRIVATE ${links})
  target_compile_definitions(${target} PRIVATE ${defines})
endfunction()

# Sets `result` to what must be linked for the library, or to NOTFOUND.
function(find_sample_library result name)
  read_library(${name})
  get_property(known GLOBAL PROPERTY sample_links_${name} SET)
  if(NOT known OR library_FIND)  # A package's targets are visible only in the folder that finds it.
    search_for_library(found ${name})
    set_property(GLOBAL PROPERTY sample_links_${name} "${found}")
  endif()
  get_property(found GLOBAL PROPERTY sample_links_${name})
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

# The steps below see the library_* variables of this one's caller, and its `links` and `defines`.
function(search_for_library result name)
  set(${result} NOTFOUND PARENT_SCOPE)
  if(name IN_LIST SAMPLES_WITHOUT AND NOT COMMAND download_${name})
    return()
  endif()
  set(user ${name})
  if(library_PART)
    set(user Common/${name})
  endif()
  find_sample_libraries(${user} "${library_NEEDS}" "${library_WANTS}")
  if(missing)
    return()
  endif()

  if(library_PART)
    add_common_part(${name})
    set(library_TARGETS sample_${name})
  elseif(library_SCRIPT)
    include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${name}.cmake)
    cmake_language(CALL need_${name})
    set(library_TARGETS samples::${name})
  elseif(library_FIND)
    set(CMAKE_CUDA_COMPILER_LOADED FALSE)  # Only C calls these, and FindOpenMP would try nvcc too.
    find_package(${library_FIND} QUIET)
    list(GET library_FIND 0 package)
    if(NOT ${package}_FOUND)  # FindMPI may define its target all the same.
      return()
    endif()
  elseif(library_HEADER OR library_TOOLKIT_HEADER)
    import_library(imported ${name})
    list(APPEND library_TARGETS ${imported})
  else()
    set(library_TARGETS ${links})
  endif()
  foreach(target IN LISTS library_TARGETS)
    is_from_another_toolkit(foreign ${target})
    if(NOT TARGET ${target} OR foreign)
      return()
    endif()
  endforeach()
  set(${result} "${library_TARGETS}" PARENT_SCOPE)
endfunction()

# Defines the target sample_<name>, compiled as the rest of Common is.
function(add_common_part name)
  cmake_path(SET folder NORMALIZE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../Common/${name})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_library(sample_${name} STATIC ${sources})
  foreach(property C_STANDARD C_STANDARD_REQUIRED COMPILE_OPTIONS COMPILE_DEFINITIONS)
    get_property(value TARGET sample_common PROPERTY ${property})
    set_property(TARGET sample_${name} PROPERTY ${property} ${value})
  endforeach()
  set_target_properties(sample_${name} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/Common)
  target_link_libraries(sample_${name} PUBLIC sample_common ${links})
  target_compile_definitions(sample_${name} PUBLIC ${defines})
endfunction()

# Looks for a library's header and files. Sets `result` to the targets made of them, or to NOTFOUND.
function(import_library result name)
  set(${result} NOTFOUND PARENT_SCOPE)
  set(only_the_toolkit "")
  if(library_TOOLKIT_HEADER)
    # A library from another toolkit on this machine must not stand in for a missing one.
    set(only_the_toolkit NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
  endif()
  list(TRANSFORM SAMPLES_TOOLKIT_EXTRAS APPEND /include OUTPUT_VARIABLE extra_include)
  list(TRANSFORM SAMPLES_TOOLKIT_EXTRAS APPEND /lib OUTPUT_VARIABLE extra_lib)
  set(include "")
  if(NOT name IN_LIST SAMPLES_WITHOUT)
    find_path(SAMPLES_${name}_INCLUDE ${library_HEADER} ${library_TOOLKIT_HEADER}
      HINTS ${CUDAToolkit_INCLUDE_DIRS} ${extra_include} PATH_SUFFIXES cccl ${name} ${only_the_toolkit})
    set(include ${SAMPLES_${name}_INCLUDE})
  endif()
  if(NOT include AND COMMAND download_${name})
    cmake_language(CALL download_${name} include)
  endif()
  if(NOT include)
    return()
  endif()

  set(targets "")
  if(library_HEADER AND NOT library_FILE)
    add_library(samples::${name} INTERFACE IMPORTED GLOBAL)
    set(targets samples::${name})
  endif()
  foreach(file IN LISTS library_FILE)
    set(names ${file})
    if(library_STATIC AND UNIX)
      list(PREPEND names lib${file}.a)
      list(APPEND links m)
    endif()
    find_library(SAMPLES_${file}_LIBRARY NAMES ${names} NAMES_PER_DIR
      HINTS ${CUDAToolkit_LIBRARY_DIR} ${extra_lib} ${only_the_toolkit})
    if(NOT SAMPLES_${file}_LIBRARY)
      return()
    endif()
    add_library(samples::${file} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(samples::${file} PROPERTIES IMPORTED_LOCATION ${SAMPLES_${file}_LIBRARY})
    list(APPEND targets samples::${file})
  endforeach()
  set_property(TARGET ${targets} PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${include})
  set_property(TARGET ${targets} PROPERTY INTERFACE_LINK_LIBRARIES ${links})
  set(${result} "${targets}" PARENT_SCOPE)
endfunction()

# Where nvcc's toolkit lacks a library, CMake takes another toolkit's from the system's folders. Sets
# `result` to whether that has happened to this target. Any libcuda will do, since it is the driver's.
function(is_from_another_toolkit result target)
  set(${result} FALSE PARENT_SCOPE)
  string(REGEX REPLACE "^CUDA::" "" name ${target})
  if(NOT CUDA_${name}_LIBRARY OR name STREQUAL "cuda_driver")
    return()
  endif()
  file(REAL_PATH ${CUDA_${name}_LIBRARY} library)
  file(REAL_PATH ${CUDAToolkit_BIN_DIR}/nvcc nvcc)
  cmake_path(SET toolkit NORMALIZE ${nvcc}/../..)
  cmake_path(IS_PREFIX toolkit ${library} in_toolkit)
  cmake_path(IS_PREFIX CUDAToolkit_LIBRARY_DIR ${library} beside_runtime)
  if(NOT in_toolkit AND NOT beside_runtime AND NOT library MATCHES "/math_libs/")  # The HPC SDK's.
    set(${result} TRUE PARENT_SCOPE)
  endif()
endfunction()
