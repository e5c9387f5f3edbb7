# Where programs are installed: one flat folder, <prefix>/<arch>/<os>/<build type>.
include_guard(GLOBAL)

cmake_path(IS_PREFIX SAMPLES_ROOT ${CMAKE_SOURCE_DIR} our_own_build)
if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT AND our_own_build)
  set(CMAKE_INSTALL_PREFIX ${CMAKE_BINARY_DIR}/bin CACHE PATH "Where to install" FORCE)
endif()
set(CUDA_SAMPLES_INSTALL_DIR "" CACHE PATH "The exact folder to install to, in place of the prefix")

string(TOLOWER "${CMAKE_SYSTEM_PROCESSOR}/${CMAKE_SYSTEM_NAME}" platform)
set(SAMPLES_DESTINATION "${platform}/$<LOWER_CASE:$<CONFIG>>" CACHE INTERNAL "")
if(CUDA_SAMPLES_INSTALL_DIR)
  set(SAMPLES_DESTINATION "${CUDA_SAMPLES_INSTALL_DIR}" CACHE INTERNAL "")
endif()

# Further arguments are folders for the run path. A program is built with the run path that it is
# installed with: CMake would otherwise pad it with empty entries, which mean the current folder.
function(install_program target)
  # The folders of its libraries join the run path, unless one of them is the toolkit's stubs.
  set(use_link_path ON)
  get_target_property(links ${target} LINK_LIBRARIES)
  foreach(link IN LISTS links)
    string(REGEX REPLACE "^CUDA::" "" library ${link})
    if(CUDA_${library}_LIBRARY MATCHES "/stubs/")
      set(use_link_path OFF)
    endif()
  endforeach()
  set(folders $ORIGIN ${ARGN})
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "${folders}"
    INSTALL_RPATH_USE_LINK_PATH ${use_link_path} BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ${target} DESTINATION ${SAMPLES_DESTINATION})
endfunction()

# For the run path of a program that links cJSON. CMake keeps the project's own folders out of a run
# path, and the scripts unpack cJSON there.
function(get_cjson_folder result)
  get_filename_component(folder "${SAMPLES_cjson_LIBRARY}" DIRECTORY)
  list(REMOVE_ITEM folder ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES} "")
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()

# The system's cJSON is a shared library. A copy goes beside the runner, with its licence, so that
# an installed folder works on a machine that has none.
function(install_cjson)
  get_target_property(include samples::cjson INTERFACE_INCLUDE_DIRECTORIES)
  file(READ ${include}/cJSON.h header LIMIT 2000)
  string(REGEX REPLACE "^/\\*(.*SOFTWARE\\.)[^A-Z]*\\*/.*" "cJSON, in run_tests:\\1\n" licence "${header}")
  file(GENERATE OUTPUT LICENSE-cJSON.txt CONTENT "${licence}")
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/LICENSE-cJSON.txt DESTINATION ${SAMPLES_DESTINATION})
  if(SAMPLES_cjson_LIBRARY MATCHES "[.]so$")
    file(REAL_PATH ${SAMPLES_cjson_LIBRARY} library)
    install(FILES ${library} DESTINATION ${SAMPLES_DESTINATION} RENAME libcjson.so.1)
  endif()
endfunction()
