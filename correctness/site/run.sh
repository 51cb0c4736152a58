#!/usr/bin/env bash
# run.sh PART: runs test_PART.py on the programs that ctest names in the environment. If something that it needs is
# missing it skips, with 77, or fails where GPUQUAL_REQUIRE_TOOLS is set.
set -euo pipefail
cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../.."
source correctness/site/needs.sh

mapfile -t absent < <(site_needs "$1")
if ((${#absent[@]} > 0)); then
  echo "site.$1 needs these Debian packages: ${absent[*]}"
  [[ -z ${GPUQUAL_REQUIRE_TOOLS:-} ]] || exit 1
  exit 77
fi
PYTHONDONTWRITEBYTECODE=1 exec "$python" -m pytest -q --tb=short -p no:cacheprovider "correctness/site/test_$1.py"
