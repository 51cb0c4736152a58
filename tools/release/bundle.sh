#!/usr/bin/env bash
# bundle.sh PACKAGE ENVIRONMENT: copies the conda libraries that an installed gpuqual needs into the package, with
# their licences.
set -euo pipefail
package=$1 environment=$2
bundle=$package/lib/gpuqual
licences=$package/share/gpuqual/licences
mkdir -p "$bundle" "$licences"

# add_licence RECORD: copies the licence of the package whose file in conda-meta is RECORD.
add_licence() {
  local name source
  name=$(basename "$1" .json)
  [[ ! -e $licences/$name ]] || return 0
  mkdir "$licences/$name"
  source=$(sed -n 's/^ *"extracted_package_dir": "\(.*\)",\?$/\1/p' "$1")
  [[ ! -d $source/info/licenses ]] || cp -r "$source/info/licenses/." "$licences/$name"
  sed -n 's/^ *"license": "\(.*\)",\?$/\1/p' "$1" >"$licences/$name/SPDX"
}

add_dependencies_of() {
  local needed file
  for needed in $(patchelf --print-needed "$1"); do
    [[ -e $environment/lib/$needed && ! -e $bundle/$needed ]] || continue
    file=$(realpath --relative-to "$environment" "$environment/lib/$needed")
    install -m 755 "$environment/$file" "$bundle/$needed"
    "${STRIP:-strip}" --strip-debug "$bundle/$needed"
    add_licence "$(grep -lF "\"$file\"" "$environment"/conda-meta/*.json | head -n 1)"
    add_dependencies_of "$bundle/$needed"
    # shellcheck disable=SC2016 # the loader expands it
    patchelf --force-rpath --set-rpath '$ORIGIN' "$bundle/$needed"
  done
}

for file in "$package"/bin/gpuqual{,-check,-bench} "$package"/lib/*.so; do
  add_dependencies_of "$file"
  # DT_RPATH is searched before LD_LIBRARY_PATH, so a module with an older libstdc++ or another FFTW has no effect.
  # shellcheck disable=SC2016
  patchelf --force-rpath --set-rpath '$ORIGIN/../lib:$ORIGIN/../lib/gpuqual' "$file"
done

# These packages are compiled into the programs, so their licences are needed too.
for name in cli11 nlohmann_json libboost-headers cuda-cudart-static; do
  add_licence "$(compgen -G "$environment/conda-meta/$name-[0-9]*.json")"
done
