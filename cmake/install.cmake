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

# The run path is spelt out, so that the toolkit's stubs can never enter it.
function(install_program target)
  set_target_properties(${target} PROPERTIES BUILD_RPATH "${ARGN}" INSTALL_RPATH "$ORIGIN;${ARGN}")
  install(TARGETS ${target} DESTINATION ${SAMPLES_DESTINATION})
endfunction()
