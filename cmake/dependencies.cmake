# Small C libraries that come from the system, or else from a download pinned by its hash.
include_guard(GLOBAL)
include(FetchContent)

option(SAMPLES_DOWNLOAD "Download cJSON, stb and cmocka where the system has none" ON)
set(SAMPLES_cjson_URL https://github.com/DaveGamble/cJSON/archive/refs/tags/v1.7.18.tar.gz
  CACHE STRING "Where to download cJSON 1.7.18")
set(SAMPLES_stb_URL
  https://github.com/nothings/stb/archive/f0569113c93ad095470c54bf34a17b36646bbbb5.tar.gz
  CACHE STRING "Where to download stb at commit f056911")
set(SAMPLES_cmocka_URL https://cmocka.org/files/1.1/cmocka-1.1.7.tar.xz
  CACHE STRING "Where to download cmocka 1.1.7")

# Defines the target samples::<name> if the system has the library.
function(find_on_system name header)
  if(name IN_LIST SAMPLES_WITHOUT)
    return()
  endif()
  find_path(SAMPLES_${name}_INCLUDE ${header} PATH_SUFFIXES ${name})
  find_library(SAMPLES_${name}_LIBRARY ${name})
  if(SAMPLES_${name}_INCLUDE AND SAMPLES_${name}_LIBRARY)
    add_library(samples::${name} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(samples::${name} PROPERTIES IMPORTED_LOCATION ${SAMPLES_${name}_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${SAMPLES_${name}_INCLUDE})
  endif()
endfunction()

# Unpacks the pinned archive, and sets `result` to its folder, or to nothing. FetchContent would
# stop the configure where there is no network, so the archive is fetched before it sees it.
function(download_pinned result name hash)
  set(${result} "" PARENT_SCOPE)
  cmake_path(GET SAMPLES_${name}_URL FILENAME file)
  set(archive ${CMAKE_BINARY_DIR}/_deps/${name}-${file})
  if(SAMPLES_DOWNLOAD AND NOT EXISTS ${archive})
    file(DOWNLOAD ${SAMPLES_${name}_URL} ${archive} STATUS status TIMEOUT 30 TLS_VERIFY ON)
  endif()
  if(EXISTS ${archive})
    file(SHA256 ${archive} actual)
  endif()
  if(NOT actual STREQUAL hash)
    message(STATUS "No download of ${name} with the pinned hash (${status})")
    file(REMOVE ${archive})
    return()
  endif()
  FetchContent_Declare(${name} URL ${archive} URL_HASH SHA256=${hash} SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${name})
  set(${result} ${${name}_SOURCE_DIR} PARENT_SCOPE)
endfunction()

# Defines samples::cjson, if cJSON can be had.
function(need_cjson)
  if(TARGET samples::cjson)  # A sample has found it.
    return()
  endif()
  set(folder "")
  find_on_system(cjson cJSON.h)
  if(NOT TARGET samples::cjson)
    download_pinned(folder cjson 3aa806844a03442c00769b83e99970be70fbef03735ff898f4811dd03b9f5ee5)
  endif()
  if(folder)
    add_library(downloaded_cjson STATIC ${folder}/cJSON.c)
    target_include_directories(downloaded_cjson SYSTEM PUBLIC ${folder})
    add_library(samples::cjson ALIAS downloaded_cjson)
  endif()
endfunction()

# find_libraries.cmake calls this where the system has no stb. Its headers hold all of its code.
function(download_stb result)
  download_pinned(folder stb 4d05c96640ae3a8cbdafdad8d344b50ce610802f78aee80154acdb8e266282e0)
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()

# Defines samples::cmocka, if cmocka can be had.
function(need_cmocka)
  set(folder "")
  find_on_system(cmocka cmocka.h)
  if(NOT TARGET samples::cmocka)
    download_pinned(folder cmocka 810570eb0b8d64804331f82b29ff47c790ce9cd6b163e98d47a4807047ecad82)
  endif()
  if(folder)
    add_library(downloaded_cmocka STATIC ${folder}/src/cmocka.c)
    target_include_directories(downloaded_cmocka SYSTEM PUBLIC ${folder}/include)
    target_compile_definitions(downloaded_cmocka PRIVATE HAVE_SIGNAL_H HAVE_STRINGS_H HAVE_INTTYPES_H)
    add_library(samples::cmocka ALIAS downloaded_cmocka)
  endif()
endfunction()
