# shellcheck shell=bash
# The commands and options that $pmusim takes, by its own help.

all_commands() {
  "${pmusim:?}" --help | sed -n 's/^  pmusim \([a-z][a-z -]*[a-z]\).*/\1/p'
}

options_of() {
  local words
  read -r -a words <<<"$1"
  "$pmusim" "${words[@]}" --help | sed -n 's/^  \(-. \[ \)\{0,1\}\(--[a-z0-9-]*\).*/\2/p' | sort
}
