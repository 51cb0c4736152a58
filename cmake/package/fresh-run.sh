#!/usr/bin/env bash
# fresh-run.sh GPUQUAL DIR ARGUMENT...
# `gpuqual run` into a new directory under DIR, to which DIR/latest then leads. No earlier run is overwritten.
set -euo pipefail
gpuqual=$1 folder=$2
shift 2
mkdir -p "$folder"
stamp=$(date -u +%Y%m%dT%H%M%SZ)-$$
ln -sfn "$stamp" "$folder/latest"
exec "$gpuqual" run -o "$folder/$stamp" "$@"
