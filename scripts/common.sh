# shellcheck shell=bash
# What check-gpu and test share. They set `root` and `build` first.
: "${root:?}" "${build:?}"

fail() {
  echo "$*" >&2
  exit 1
}

# provide HEADER PACKAGE...: if the compiler finds no HEADER, unpacks the distribution's packages
# into the build folder. That needs no root and changes nothing outside it. Where it fails, CMake
# tries its pinned download.
provide() {
  local header=$1 deps=$build/deps
  shift
  [ -e "$deps/usr/include/$header" ] && return
  echo "#include <$header>" | "${CC:-cc}" -E - > /dev/null 2>&1 && return
  command -v apt-get > /dev/null || return 0

  echo "Unpacking $* into $deps"
  local own=(-o "Dir::State::Lists=$deps/lists" -o "Dir::Cache=$deps/cache" -o Acquire::Retries=0
    -o APT::Sandbox::User="$(id -un)")
  mkdir -p "$deps/lists/partial" "$deps/cache" "$deps/packages"
  (
    cd "$deps/packages" || exit
    # The system's lists of packages may be missing or old, and only root may refresh them.
    apt-get download "$@" ||
      { apt-get "${own[@]}" update && apt-get "${own[@]}" download "$@"; } || exit
    for package in ./*.deb; do dpkg -x "$package" "$deps" || exit; done
  ) > "$deps/apt.log" 2>&1 || echo "That failed (see $deps/apt.log); trying a download instead."
}

# configure OPTION...: runs CMake, and shows only its findings unless it fails.
configure() {
  command -v cmake > /dev/null || fail "cmake was not found. Install CMake 3.20 or later."
  if [ ! -e "$build/CMakeCache.txt" ] && command -v ninja > /dev/null; then
    export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
  fi
  if ! CMAKE_PREFIX_PATH=$build/deps/usr${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH} \
    cmake -S "$root" -B "$build" "$@" > "$build/configure.log" 2>&1; then
    cat "$build/configure.log" >&2
    fail "The configure step failed."
  fi
  sed -n -E 's/^-- (CUDA architectures|Samples to build|  )/\1/p' "$build/configure.log"
}

# compile OPTION...: builds, and stops everything on an error, so that no stale program runs.
compile() {
  cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$@" \
    > "$build/build.log" 2>&1 && return
  tail -n 60 "$build/build.log" >&2
  fail "The build failed, so nothing more was run. The whole log is $build/build.log"
}

mkdir -p "$build" && build=$(cd "$build" && pwd) || exit
