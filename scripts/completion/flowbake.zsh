#compdef flowbake
# The program knows its own commands, flags and values. Where it names none, offer files.
local -a names
names=(${(f)"$(${~words[1]} --complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
if (($#names)); then compadd -- $names; else _files; fi
