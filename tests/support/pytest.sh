#!/usr/bin/env bash
# pytest.sh DIR PART: runs DIR/test_PART.py on the programs that ctest names in the environment. If something that
# it needs is missing it skips, with 77, or fails where GPUQUAL_REQUIRE_TOOLS is set.
set -euo pipefail
cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../.."
source tests/support/needs.sh

mapfile -t absent < <(test_needs "$2")
if ((${#absent[@]} > 0)); then
  echo "this test needs these Debian packages: ${absent[*]}"
  [[ -z ${GPUQUAL_REQUIRE_TOOLS:-} ]] || exit 1
  exit 77
fi
PYTHONDONTWRITEBYTECODE=1 exec "$python" -m pytest -q --tb=short -p no:cacheprovider "$1/test_$2.py"
