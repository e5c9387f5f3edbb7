# Looks for the libraries that libraries.cmake declares.
include_guard(GLOBAL)

set(SAMPLES_WITHOUT "" CACHE STRING "Libraries to treat as missing from the system, such as mpi;nccl")

# Sets `result` to what must be linked for the library, or to NOTFOUND.
function(find_sample_library result name)
  read_library(${name})
  set(${result} NOTFOUND PARENT_SCOPE)
  if(name IN_LIST SAMPLES_WITHOUT)
    return()
  endif()
  if(library_FIND)
    find_package(${library_FIND} QUIET)
  endif()
  foreach(target IN LISTS library_TARGETS)
    if(NOT TARGET ${target})
      return()
    endif()
  endforeach()

  set(only_the_toolkit "")
  if(library_TOOLKIT_HEADER)
    # A library from another toolkit on this machine must not stand in for a missing one.
    set(only_the_toolkit NO_DEFAULT_PATH)
    set(library_HEADER ${library_TOOLKIT_HEADER})
  endif()
  if(library_HEADER)
    find_path(SAMPLES_${name}_INCLUDE ${library_HEADER} HINTS ${CUDAToolkit_INCLUDE_DIRS}
      PATH_SUFFIXES cccl ${only_the_toolkit})
    if(NOT SAMPLES_${name}_INCLUDE)
      return()
    endif()
  endif()
  if(library_FILE)
    find_library(SAMPLES_${name}_LIBRARY ${library_FILE} HINTS ${CUDAToolkit_LIBRARY_DIR}
      ${only_the_toolkit})
    if(NOT SAMPLES_${name}_LIBRARY)
      return()
    endif()
    if(NOT TARGET samples::${name})
      add_library(samples::${name} UNKNOWN IMPORTED GLOBAL)
      set_target_properties(samples::${name} PROPERTIES IMPORTED_LOCATION ${SAMPLES_${name}_LIBRARY}
        INTERFACE_INCLUDE_DIRECTORIES ${SAMPLES_${name}_INCLUDE})
    endif()
    list(APPEND library_TARGETS samples::${name})
  endif()
  set(${result} "${library_TARGETS}" PARENT_SCOPE)
endfunction()
