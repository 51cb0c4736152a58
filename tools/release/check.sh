#!/usr/bin/env bash
# check.sh PACKAGE: fails unless every program and library in it needs only the package and glibc 2.28, and none is
# NVIDIA's, since those are the libraries under test.
set -euo pipefail
package=$(realpath "$1")
newest_glibc=2.28
of_glibc='^(ld-linux.*|lib(c|m|dl|rt|pthread|util|mvec)\.so\.[0-9]+)$'
readelf=${READELF:-readelf}
faults=0 files=0

fault() {
  echo "${file#"$package"/}: $*" >&2
  faults=$((faults + 1))
}

while IFS= read -rd '' file; do
  dynamic=$(LC_ALL=C "$readelf" --dynamic --version-info --wide "$file" 2>/dev/null) || continue
  files=$((files + 1))
  [[ ! ${file##*/} =~ ^lib(cu|nv) ]] || fault "this is one of NVIDIA's libraries"
  while read -r version; do
    printf '%s\n' "$version" "$newest_glibc" | sort -CV || fault "needs GLIBC_$version, which is newer than $newest_glibc"
  done < <(sed -n 's/.*Name: GLIBC_\([^ ]*\).*/\1/p' <<<"$dynamic" | sort -u)
  while read -r needed; do
    [[ $needed =~ $of_glibc || -e $package/lib/$needed || -e $package/lib/gpuqual/$needed ]] ||
      fault "needs $needed, which is neither in the package nor part of glibc"
  done < <(sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' <<<"$dynamic")
  while read -r path; do
    [[ $path == "\$ORIGIN"* ]] || fault "looks for libraries in $path"
  done < <(sed -n 's/.*(R\(UN\)\?PATH).*\[\(.*\)\]/\2/p' <<<"$dynamic" | tr : '\n')
  # The loader knows whether the bundled libraries have the symbols and versions that are asked of them.
  while read -r line; do fault "$line"; done < <(env -u LD_LIBRARY_PATH ldd -r "$file" 2>&1 | grep 'not found\|undefined')
done < <(find "$package/bin" "$package/lib" -type f -print0)

((files > 0)) || { echo "$package has no program" >&2 && exit 1; }
((faults == 0)) || exit 1
echo "$files programs and libraries need nothing but each other and glibc $newest_glibc" >&2
