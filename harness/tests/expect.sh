# shellcheck shell=bash
# What the tests in shell share: a scratch folder, and expectations that let a test go on.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
failures=0

fail() {
  printf 'FAIL %s\n' "$1"
  failures=$((failures + 1))
}

# expect_equal WHAT FOUND WANTED
expect_equal() {
  [[ $2 == "$3" ]] || fail "$1: wanted '$3', got '$2'"
}

# expect_in WHAT TEXT PART
expect_in() {
  [[ $2 == *"$3"* ]] || fail "$1: '$3' is not in '${2:0:2000}'"
}

# expect_run STATUS PART COMMAND...: it exits so, and prints that on either stream, however
# it wraps its lines.
expect_run() {
  local wanted=$1 part=$2 status=0 said
  shift 2
  said=$("$@" 2>&1) || status=$?
  if [[ $status != "$wanted" || $(tr -s ' \n' ' ' <<<"$said") != *"$part"* ]]; then
    fail "$*: wanted status $wanted and '$part', got status $status and '$(tail -n 30 <<<"$said")'"
  fi
}

# expect_race SHARE COMMAND...: the command is an installed pmusim, whose data is in SHARE.
expect_race() {
  local race=$1/scenarios/abc-assist-race.yaml undo=$1/scenarios/undo/early-drain.cocci
  shift
  expect_run 0 "A ends at 5, truth 5" "$@" run "$race"
  expect_run 1 "2^48+5" "$@" run "$race" --patch "$undo"
  expect_run 0 "fails exact, as it should" "$@" test "$race"
}

# quietly COMMAND...: shows its output only if it fails.
quietly() {
  local said
  said=$("$@" 2>&1) || {
    echo "$said"
    return 1
  }
}
