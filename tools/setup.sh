# shellcheck shell=bash
# What tools/run, tools/test and .ci/run share. Everything here prints to stderr, and leaves stdout to the program.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
read -ra compiler <<<"${CXX:-c++}"

say() { printf 'gpuqual: %s\n' "$*" >&2; }

fail() {
  say "$@"
  exit 1
}

has_command() { command -v "$1" >/dev/null; }

# has_version COMMAND LEAST
has_version() {
  [[ $("$1" --version 2>/dev/null) =~ [0-9]+(\.[0-9]+)+ ]] && printf '%s\n' "$2" "${BASH_REMATCH[0]}" | sort -CV
}

preprocesses() { "${compiler[@]}" -std=c++20 -E -x c++ - <<<"$1" &>/dev/null; }

has_compiler() { preprocesses $'#if __GNUC__ < 12 && __clang_major__ < 16\n#error\n#endif'; }

has_header() {
  local prefix prefixes
  IFS=: read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}:/usr/local:/usr"
  for prefix in "${prefixes[@]}"; do
    [[ -n $prefix && -f $prefix/include/$1 ]] && return
  done
  preprocesses "#if !__has_include(<$1>)"$'\n#error\n#endif'
}

# Prints each missing dependency's Debian package and name. It does not query the package database, since pip, conda
# and environment modules can supply them too. Each argument is another command, in a package of the same name.
missing() {
  local header package name
  has_compiler || echo "g++ g++ 12 or later (CXX is ${compiler[*]})"
  has_version cmake 3.25 || echo "cmake CMake 3.25 or later"
  has_command ninja || has_command ninja-build || echo "ninja-build Ninja"
  while read -r header package name; do
    # RHEL and Fedora keep OpenBLAS's headers, LAPACKE's among them, in a directory of their own.
    has_header "$header" || has_header "openblas/$header" || echo "$package $name"
  done <<'END'
fftw3.h                libfftw3-dev        FFTW 3 in single, double and long double precision, with threads
lapacke.h              liblapacke-dev      LAPACKE
openblas_config.h      libopenblas-dev     OpenBLAS
gtest/gtest.h          libgtest-dev        GoogleTest
gmock/gmock.h          libgmock-dev        GoogleMock
benchmark/benchmark.h  libbenchmark-dev    Google Benchmark
fmt/core.h             libfmt-dev          fmt
nlohmann/json.hpp      nlohmann-json3-dev  nlohmann-json
CLI/CLI.hpp            libcli11-dev        CLI11
zlib.h                 zlib1g-dev          zlib
boost/version.hpp      libboost-dev        Boost's headers
END
  for name in "$@"; do
    has_command "$name" || echo "$name $name"
  done
}

apt_install() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=120)
  has_command apt-get || return
  if ((EUID != 0)); then
    has_command sudo || {
      say "there is no sudo; as root, run: apt-get install $*"
      return 1
    }
    apt=(sudo "${apt[@]}")
  fi
  say "installing $*"
  # One unreachable source fails the update, though the others may have all that is needed.
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install -y --no-install-recommends "$@" >&2
}

# install_missing [COMMAND...]
install_missing() {
  local needs packages
  needs=$(missing "$@")
  [[ -n $needs ]] || return 0
  mapfile -t packages < <(cut -d ' ' -f 1 <<<"$needs")
  if apt_install "${packages[@]}"; then
    hash -r
    needs=$(missing "$@")
    [[ -n $needs ]] || return 0
  fi
  say "these are needed; install them, or name their directories in PATH, CXX and CMAKE_PREFIX_PATH:"
  sed -E 's/^([^ ]+) (.*)/  \2 [Debian: \1]/' <<<"$needs" >&2
  exit 1
}

# Asks the kernel, not the driver, so that a broken driver cannot hide a GPU. Keep it in step with
# nvidia_gpu_present() in src/util/host.cpp.
gpu_present() {
  local device
  for device in /sys/bus/pci/devices/*; do
    grep -qs ^0x10de "$device/vendor" && grep -qs ^0x03 "$device/class" && return
  done
  [[ -e /dev/nvidiactl || -e /usr/lib/wsl/lib/libcuda.so.1 ]]
}

find_nvcc() { cmake -P "$root/cmake/CudaCompiler.cmake"; }

choose_preset() {
  local nvcc
  nvcc=$(find_nvcc) || exit 1
  if [[ -z $nvcc ]]; then
    say "no CUDA toolkit (12 or later) was found, so only the CPU part is built."
    say "get one from https://developer.nvidia.com/cuda-downloads, or set CUDA_HOME to the directory of one."
    echo host
  elif gpu_present; then
    echo gpu
  else
    echo ci
  fi
}

# By default, nvcc compiles host code with the g++ on the PATH, which may be too old where CXX names another. It takes a
# program, without a launcher such as ccache or any flags, and refuses a compiler that is newer than it knows.
share_compiler_with_nvcc() {
  local nvcc word host
  [[ -n ${CXX:-} && -z ${CUDAHOSTCXX:-}${NVCC_CCBIN:-} ]] || return 0
  for word in "${compiler[@]}"; do
    [[ $word != -* ]] || break
    host=$(command -v "$word") || return 0
  done
  nvcc=$(find_nvcc)
  if [[ -n $nvcc ]] && "$nvcc" -ccbin "$host" -E -x cu /dev/null &>/dev/null; then export CUDAHOSTCXX=$host; fi
}

# built_with_another_nvcc DIR
# CMake keeps the compiler that it first found, whatever CUDA_HOME says later.
built_with_another_nvcc() {
  local cached nvcc
  cached=$(sed -n 's/^CMAKE_CUDA_COMPILER:[A-Z]*=//p' "$1/CMakeCache.txt" 2>/dev/null)
  nvcc=$(find_nvcc)
  [[ -n $cached && -n $nvcc && ! $cached -ef $nvcc ]]
}

# build PRESET DIR [TARGET...]
build() (
  local preset=$1 directory=$root/$2 log options
  shift 2
  mkdir -p "$directory" || fail "cannot build in $directory"
  # The jobs of a cluster array share one checkout. Some cluster file systems have no locks.
  exec 9>"$directory/.lock"
  flock 9 2>/dev/null || true
  say "building the $preset preset in $directory"
  options=(--preset "$preset" "-DGPUQUAL_WERROR=${GPUQUAL_WERROR:-OFF}")
  share_compiler_with_nvcc
  if built_with_another_nvcc "$directory"; then
    say "the CUDA toolkit has changed, so the build starts afresh"
    options+=(--fresh)
  fi
  if ! log=$(cmake -S "$root" -B "$directory" "${options[@]}"); then
    printf '%s\n' "$log" >&2
    fail "configuring failed. If the checkout has moved or a compiler has changed, remove $directory and try again."
  fi
  # Ninja's own default ignores the cores that a cluster job was given. OMP_NUM_THREADS would override nproc's count.
  local jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(OMP_NUM_THREADS='' nproc)}
  cmake --build "$directory" --parallel "$jobs" --target "${@:-all}" >&2 9>&- || fail "the build failed"
)

# finish PRESET COMMAND...
# Execs the command, unless a missing toolkit leaves a GPU untested, which must never look like a pass.
finish() {
  local preset=$1 status=0
  shift
  if [[ $preset != host ]] || ! gpu_present; then exec "$@"; fi
  "$@" || status=$?
  ((status != 2)) || exit 2
  fail "this machine has an NVIDIA GPU, which was not tested because there is no CUDA toolkit."
}
