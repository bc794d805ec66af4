#!/usr/bin/env bash
# usage: manual_test.sh PMUSIM
set -euo pipefail
readonly pmusim=$1
# shellcheck source=harness/tests/expect.sh
source "${BASH_SOURCE[0]%/*}/expect.sh"
# shellcheck source=harness/tests/command_table.sh
source "${BASH_SOURCE[0]%/*}/command_table.sh"

show() {
  env -u MANOPT LC_ALL=C.UTF-8 MANWIDTH=80 man --warnings=w --local-file "$1"
}

# section TITLE: down to the next heading.
section() {
  awk -v title="$1" '/^[^ ]/ || /^   [^ ]/ { on = index($0 " ", title " ") > 0 } on' <<<"$page"
}

"$pmusim" manual >"$scratch/pmusim.1"
page=$(show "$scratch/pmusim.1" 2>"$scratch/warnings")
expect_equal "man's warnings" "$(<"$scratch/warnings")" ""
echo .XX | cat "$scratch/pmusim.1" - >"$scratch/broken.1"
expect_run 0 "macro 'XX' not defined" show "$scratch/broken.1"
expect_run 0 "pmusim - run the Linux perf driver" lexgrog "$scratch/pmusim.1"
expect_in "the footer" "$page" "$("$pmusim" --version)"

mapfile -t commands < <(all_commands)
expect_in "the commands" "${commands[*]}" "driver build"
for command in "${commands[@]}"; do
  text=$(section "   pmusim $command" | tr -s ' \n' ' ')
  expect_in "the page" "$text" "pmusim $command"
  if [[ $text == *"takes the driver options"* ]]; then
    text+=$(section "DRIVER OPTIONS")
  fi
  for option in $(options_of "$command"); do
    [[ $option == --help ]] || expect_in "the options of $command" "$text" " $option"
  done
done

for list in checks:CHECKS cpus:PROCESSORS; do
  for name in $("$pmusim" list "${list%:*}" | cut -d ' ' -f 1); do
    expect_in "${list#*:}" "$(section "${list#*:}")" "$name"
  done
done

((failures == 0))
