# The arguments of add_sample(), read in the same way by the build, the export and the index.
# docs/writing-a-sample.md describes them.
include_guard(GLOBAL)
include(${CMAKE_CURRENT_LIST_DIR}/libraries.cmake)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)
set(SAMPLES_ROOT ${root} CACHE INTERNAL "")

# The folders of Common that every sample gets, lowest first: each uses only those before it. They
# are on the include path, so a header is included by its bare name.
set(COMMON_LAYERS device base core libraries verify bench hardware sparse CACHE INTERNAL "")
list(TRANSFORM COMMON_LAYERS PREPEND ${root}/Common/ OUTPUT_VARIABLE folders)
set(COMMON_FOLDERS ${folders} CACHE INTERNAL "")

set(SAMPLE_FLAGS POSIX SEPARABLE TILE CACHE INTERNAL "")
set(SAMPLE_VALUES SUMMARY LEVEL MIN_ARCH ARCH_SPECIFIC MIN_TOOLKIT MODULE CACHE INTERNAL "")
set(SAMPLE_LISTS SOURCES ARCH_SOURCES LIBRARIES OPTIONAL_LIBRARIES EMBED TAGS APIS REPLACES
  CACHE INTERNAL "")

# Checks the sample_* variables that cmake_parse_arguments() has set.
function(check_declaration name)
  if(sample_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "add_sample(${name}): what is '${sample_UNPARSED_ARGUMENTS}'?")
  elseif(NOT sample_SUMMARY OR NOT sample_SOURCES)
    message(FATAL_ERROR "add_sample(${name}) needs a SUMMARY and SOURCES.")
  elseif(NOT sample_LEVEL MATCHES "^(beginner|intermediate|advanced)$")
    message(FATAL_ERROR "add_sample(${name}): LEVEL is beginner, intermediate or advanced.")
  endif()
  foreach(library IN LISTS sample_LIBRARIES sample_OPTIONAL_LIBRARIES)
    read_library(${library})
  endforeach()
endfunction()

# `text` in double quotes, as both C and JSON write it.
function(quote result text)
  string(REGEX REPLACE "([\"\\])" "\\\\\\1" text "${text}")
  set(${result} "\"${text}\"" PARENT_SCOPE)
endfunction()

# The C source that tells Common about the sample.
function(sample_info_source result name architectures)
  quote(summary "${sample_SUMMARY}")
  math(EXPR min_arch "0${sample_MIN_ARCH}")
  set(${result} "#include \"sample_info.h\"

const SampleInfo sample_info = {
    \"${name}\", ${summary},
    ${min_arch}, ${architectures}};
" PARENT_SCOPE)
endfunction()

# For scripts: sets the sample_* variables from the add_sample() call in a sample's folder.
function(read_declaration folder)
  file(READ ${folder}/CMakeLists.txt text)
  string(REGEX REPLACE ".*\nadd_sample\\(" "parse_declaration(" call "${text}")
  cmake_language(EVAL CODE "${call}")
  foreach(key IN LISTS SAMPLE_FLAGS SAMPLE_VALUES SAMPLE_LISTS)
    set(sample_${key} "${sample_${key}}" PARENT_SCOPE)
  endforeach()
endfunction()

function(parse_declaration name)
  cmake_parse_arguments(PARSE_ARGV 1 sample "${SAMPLE_FLAGS}" "${SAMPLE_VALUES}" "${SAMPLE_LISTS}")
  check_declaration(${name})
  foreach(key IN LISTS SAMPLE_FLAGS SAMPLE_VALUES SAMPLE_LISTS)
    set(sample_${key} "${sample_${key}}" PARENT_SCOPE)
  endforeach()
endfunction()
