# shellcheck shell=bash
# Completion of gpuqual for bash. The program itself says what fits, so this file knows no option.

_gpuqual() {
  local program=${1/#\~\//$HOME/} partial=$2 rest=${COMP_LINE:0:COMP_POINT} words=() piece index
  # Bash also splits words at "=" and ":". Pieces with no space between them are joined again.
  for ((index = 0; index <= COMP_CWORD; index++)); do
    [[ $index -gt 0 && $rest != [[:space:]]* ]] || words+=('')
    rest=${rest#"${rest%%[![:space:]]*}"}
    piece=${rest:0:${#COMP_WORDS[index]}}
    words[-1]+=$piece
    rest=${rest:${#piece}}
  done
  words[-1]=${words[-1]#[\"\']}

  # The first line says which paths fit. Each other line is a whole word, of which bash replaces only the last piece.
  local paths word kept=${words[-1]%"$partial"}
  COMPREPLY=()
  {
    read -r paths
    while IFS=$'\t' read -r word _; do COMPREPLY+=("${word#"$kept"}"); done
  } < <("$program" __complete "${words[@]:1}" 2>/dev/null)
  [[ ${COMPREPLY[*]} != */ ]] || compopt -o nospace

  local action=file count=${#COMPREPLY[@]}
  [[ $paths == files || $paths == directories ]] || return 0
  [[ $paths == files ]] || action=directory
  mapfile -t -O "$count" COMPREPLY < <(compgen -A "$action" -- "$partial")
  ((${#COMPREPLY[@]} == count)) || compopt -o filenames
}

complete -F _gpuqual gpuqual
