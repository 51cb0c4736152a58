#!/usr/bin/env bash
# fresh-run.sh GPUQUAL DIR ARGUMENT...
# Runs `gpuqual run` in a new directory under DIR, and links DIR/latest to it. No earlier run is overwritten.
set -euo pipefail
gpuqual=$1 directory=$2
shift 2
mkdir -p "$directory"
stamp=$(date -u +%Y%m%dT%H%M%SZ)-$$
ln -sfn "$stamp" "$directory/latest"
exec "$gpuqual" run -o "$directory/$stamp" "$@"
