#!/usr/bin/env bash
# Tests tools/setup.sh on simulated machines.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../../tools/setup.sh"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Only the scratch directory has headers.
has_header() { [[ -f $scratch/include/$1 ]]; }
[[ $(missing) == *LAPACKE* ]] || fail "a machine without LAPACKE was accepted"
mkdir -p "$scratch/include/openblas"
touch "$scratch"/include/openblas/{lapacke.h,openblas_config.h}
[[ $(missing) != *LAPACKE* && $(missing) != *OpenBLAS* ]] || fail "the headers in include/openblas were not found"

# This nvcc refuses one host compiler.
printf '#!/bin/sh\ncase "$*" in *g++-99*) exit 1 ;; esac\n' | tee "$scratch"/{nvcc,ccache,g++-13} >"$scratch/g++-99"
chmod +x "$scratch"/{nvcc,ccache,g++-13,g++-99}
PATH=$scratch:$PATH
find_nvcc() { echo "$scratch/nvcc"; }

# host_compiler CXX CUDAHOSTCXX: prints the resulting CUDAHOSTCXX.
host_compiler() (
  CXX=$1 CUDAHOSTCXX=$2 NVCC_CCBIN=''
  read -ra compiler <<<"$CXX"
  share_compiler_with_nvcc
  echo "$CUDAHOSTCXX"
)
[[ $(host_compiler 'ccache g++-13 -m64' '') == "$scratch/g++-13" ]] || fail "CXX did not reach nvcc"
[[ $(host_compiler g++-13 mine) == mine ]] || fail "CUDAHOSTCXX was replaced"
[[ -z $(host_compiler g++-99 '') ]] || fail "nvcc was given a compiler that it refuses"
