# shellcheck shell=bash
# Lists the packages that the Python tests need in addition to the build.

# Use the system's Python, which sees Debian's packages whatever environment is active.
python=${GPUQUAL_PYTHON:-/usr/bin/python3}

# test_needs PART...: prints each Debian package that those parts need and that is not installed.
test_needs() {
  local part kind name package
  while read -r part kind name package; do
    [[ $part == all || " $* " == *" $part "* ]] || continue
    case $kind in
      module) "$python" -c "import $name" 2>/dev/null ;;
      command) command -v "$name" >/dev/null ;;
      file) [[ -f $name ]] ;;
    esac || echo "$package"
  done <<'END'
all      module   pytest                           python3-pytest
browser  module   selenium                         python3-selenium
browser  command  chromium                         chromium
browser  command  chromedriver                     chromium-driver
formats  module   cmarkgfm                         python3-cmarkgfm
formats  module   junitparser                      python3-junitparser
formats  module   scipy                            python3-scipy
formats  file     /usr/share/benchmark/compare.py  libbenchmark-tools
complete command  zsh                              zsh
jobs     file     /usr/sbin/slurmctld              slurmctld
jobs     file     /usr/sbin/slurmd                 slurmd
jobs     command  sbatch                           slurm-client
jobs     file     /usr/sbin/munged                 munge
workflow module   yaml                             python3-yaml
workflow command  jq                               jq
workflow command  git                              git
END
}
