#compdef gpuqual
# Completion of gpuqual for zsh. The program itself says what fits, so this file knows no option.

_gpuqual() {
  local program=${${(Q)words[1]}/#\~\//$HOME/} line word result=1
  local -a lines whole unfinished
  # The first line says which paths fit. Each other line is a word, a tab and the word's description.
  lines=("${(@f)$("$program" __complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")
  for line in "${(@)lines[2,-1]}"; do
    word=${line%%$'\t'*}
    if [[ $word == */ ]]; then
      unfinished+=("$word")
    else
      whole+=("${${word//:/\\:}}${${line#*$'\t'}:+:${line#*$'\t'}}")
    fi
  done
  _describe 'argument' whole && result=0
  compadd -S '' -a unfinished && result=0

  compset -P '--[^=]#='
  case $lines[1] in
    files) _files && result=0 ;;
    directories) _files -/ && result=0 ;;
  esac
  return result
}

# Zsh runs this file as the function if it finds it in $fpath. Otherwise the file is being sourced.
if [[ $funcstack[1] == _gpuqual ]]; then
  _gpuqual "$@"
else
  compdef _gpuqual gpuqual
fi
