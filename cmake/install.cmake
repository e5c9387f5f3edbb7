# Where programs are installed: one flat folder, <prefix>/<arch>/<os>/<build type>.
include_guard(GLOBAL)

if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT AND CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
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
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN;${ARGN}"
    INSTALL_RPATH_USE_LINK_PATH ${use_link_path} BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ${target} DESTINATION ${SAMPLES_DESTINATION})
endfunction()
