#!/usr/bin/env bash
# with-gpu.sh GPUQUAL COMMAND...
# Runs the command with only the GPU that ctest allocated visible. The resource's id is an index of `gpuqual cards`.
set -euo pipefail
gpuqual=$1
shift
if [[ ${CTEST_RESOURCE_GROUP_0_GPUS:-} =~ ^id:([^,]+) && ${BASH_REMATCH[1]} != none ]]; then
  CUDA_VISIBLE_DEVICES=$("$gpuqual" cards --device "${BASH_REMATCH[1]}" --format selector)
  export CUDA_VISIBLE_DEVICES
fi
exec "$@"
