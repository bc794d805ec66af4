#!/usr/bin/env bash
# usage: completion_test.sh PMUSIM
# Types into an interactive bash, so that readline does its real splitting and quoting.
set -euo pipefail
readonly pmusim=$1
# shellcheck source=harness/tests/expect.sh
source "${BASH_SOURCE[0]%/*}/expect.sh"
# shellcheck source=harness/tests/command_table.sh
source "${BASH_SOURCE[0]%/*}/command_table.sh"

readonly tab=$'\t' all=$'\e*' # the second inserts every completion

"$pmusim" completion >"$scratch/completion.bash"
cat >"$scratch/bashrc" <<END
source "$scratch/completion.bash"
pmusim() { local IFS='|'; echo "\$*"; }
END
mkdir -p "$scratch/work/my tree"
cd "$scratch/work"
touch "a race.yaml" "it's \$(new).diff" "my tree/übung.yaml" "mine.profile"

# Prints the arguments that the keys come to, with | between them.
typed() {
  printf 'pmusim %s\n' "$1" | env -i LC_ALL=C.UTF-8 TERM=dumb HOME="$scratch" INPUTRC=/dev/null \
    PATH="$PATH" setsid --wait bash --rcfile "$scratch/bashrc" -i 2>/dev/null
}

expect_typed() {
  expect_equal "typing '$1'" "$(typed "$1")" "$2"
}

# expect_offers WORDS_TYPED START LINES
expect_offers() {
  local offered
  offered=$(typed "$1 $2$all" | tr '|' '\n' | tail -n "+$(($(wc -w <<<"$1") + 1))" | sort)
  expect_equal "the offers after '$1 $2'" "$offered" "$(sort -u <<<"$3")"
}

mapfile -t commands < <(all_commands)
expect_offers "" "" "$(all_commands | cut -d ' ' -f 1)"
for command in "${commands[@]}"; do
  expect_offers "$command" -- "$(options_of "$command")"
done
expect_offers "list events --cpu" "" "$("$pmusim" list cpus | cut -d ' ' -f 1)"

expect_typed "dr$tab$tab--ker${tab}6.12" "driver|build|--kernel|6.12"
expect_typed "--v$tab" "--version"
expect_typed "list --cpu lu${tab}ms$tab" "list|--cpu|lunarlake|msrs"
expect_typed "list --cpu=sk${tab}ev$tab" "list|--cpu=skylake-x|events"
expect_typed "list --cpu=${tab}zen4 fe$tab" "list|--cpu=zen4|features"
expect_typed "list --cpu min$tab" "list|--cpu|mine.profile"
expect_typed "list an${tab}a$tab" "list|anchors|a race.yaml"
expect_typed "run a$tab--patch it$tab" "run|a race.yaml|--patch|it's \$(new).diff"
expect_typed "run --patch=it$tab" "run|--patch=it's \$(new).diff"
expect_typed "run a\\ r${tab}my\\ $tab$tab" "run|a race.yaml|my tree/übung.yaml"
expect_typed "run --json 'a r$tab" "run|--json|a race.yaml"
expect_typed "run --kernel 7.3$tab--kernel my$tab" "run|--kernel|7.3|--kernel|my tree/"
expect_typed "run --jobs a$tab" "run|--jobs|a"
expect_typed "run -- --js$tab" "run|--|--js"
expect_typed "manual a$tab" "manual|a"
expect_typed "nonsense a$tab" "nonsense|a"

expect_in "the lists" "$(typed "list $all")" "choices|cpus"
for word in $(typed "list $all" | tr '|' ' ' | cut -d ' ' -f 2-); do
  said=$("$pmusim" list "$word" extra 2>&1) || true
  [[ $said != *"unknown list"* ]] || fail "'$word' is offered, but is no list"
done

((failures == 0))
