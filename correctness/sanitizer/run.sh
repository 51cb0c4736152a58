#!/usr/bin/env bash
# run.sh SANITIZER TOOL GPUQUAL_CHECK INJECTED_FAULTS SUITE [--require-gpu]
# Checks the GPU cases of SUITE under a tool of compute-sanitizer. Exits with 77 where that cannot be done, or with 1
# under --require-gpu.
set -uo pipefail
sanitizer=$1 tool=$2 check=$3 injected_faults=$4 suite=$5
required=("${@:6}")

case $tool in
  # Some calls fail by design, in the harness and in the libraries, and every call that matters is checked.
  memcheck) flags=(--report-api-errors no) finding='Invalid __global__' clean='ERROR SUMMARY: 0 errors' ;;
  racecheck) flags=(--racecheck-detect-level warn) finding='Race reported' clean='RACECHECK SUMMARY: 0 hazards' ;;
  *) echo "$tool is neither memcheck nor racecheck" && exit 2 ;;
esac

scratch=$(mktemp -d) || exit 1
trap 'rm -rf "$scratch"' EXIT
log=$scratch/log output=$scratch/output

fail() {
  echo "FAIL: $1"
  exit 1
}

give_up() {
  ((${#required[@]} == 0)) || fail "$1"
  echo "SKIPPED: $1"
  exit 77
}

sanitized() {
  : >"$log"
  "$sanitizer" --tool "$tool" "${flags[@]}" --error-exitcode 1 --launch-timeout 120 --log-file "$log" \
    "$check" --require-gpu "$@" >"$output" 2>&1
}

# Run without the tool first, because it reports the same error for a missing GPU as for a failed case.
"$check" --suite "$suite" --place gpu "${required[@]}" >"$output" 2>&1
status=$?
((status == 0)) || cat "$output"
((status != 77)) || give_up "no case of $suite can run here"
((status == 0)) || fail "gpuqual-check exited with $status, even without compute-sanitizer"
command -v "$sanitizer" >/dev/null || give_up "compute-sanitizer was not found; configure with -DGPUQUAL_SANITIZER=FILE"

# A tool that is not attached finds nothing, and its output may look like that of a clean run.
sanitized --plugin "$injected_faults" "test.injected/$tool"
if ! grep -qF "$finding" "$log"; then
  cat "$output" "$log"
  give_up "$tool missed an injected fault, so it does not work here"
fi

sanitized --suite "$suite" --place gpu
status=$?
cat "$output" "$log"
# The summary counts racecheck's warnings, which need not change the exit status.
grep -qF "$clean" "$log" || fail "$tool did not come out clean"
if grep -qE 'SUMMARY: [1-9]|^=+ .*Error' "$log"; then fail "$tool did not come out clean"; fi
((status == 0)) || fail "gpuqual-check under $tool exited with $status"
if grep -qF '[  SKIPPED ]' "$output"; then give_up "$tool found nothing, but some cases were left out"; fi
grep -qF '[  PASSED  ]' "$output" || fail "no case ran under $tool"
echo "PASS: $tool caught an injected fault, and found none in $suite"
