# The program knows its own commands, flags and values. Where it names none, Bash offers files.
_flowbake() {
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o bashdefault -o default -F _flowbake flowbake
