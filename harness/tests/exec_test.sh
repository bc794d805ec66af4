#!/usr/bin/env bash
# usage: exec_test.sh PMUSIM CHECKOUT
# Runs Debian's own programs on simulated machines.
set -euo pipefail
readonly pmusim=$1 checkout=$2 programs=${BASH_SOURCE[0]%/*}/exec
# shellcheck source=harness/tests/expect.sh
source "${BASH_SOURCE[0]%/*}/expect.sh"

# perf would keep a cache in the home folder, and read its settings there.
export PERF_BUILDID_DIR=$scratch/ids PERF_CONFIG=/dev/null
gcc -nostdlib -static -o "$scratch/known" "$programs/known_length.c"
gcc -O0 -o "$scratch/hot" "$programs/hot_and_cold.c"
gcc -O1 -pthread -o "$scratch/own" "$programs/own_events.c"
cd "$scratch"

# on CPU [OPTION...] -- PROGRAM...
on() {
  "$pmusim" exec --cpu "$@" </dev/null
}

# count_of CPU EVENT PROGRAM...
count_of() {
  on "$1" -- perf stat -x , -e "$2" "${@:3}" 2>&1 | awk -F , -v event="$2" '$3 == event { print $1 }'
}

# expect_between WHAT FOUND LEAST MOST
expect_between() {
  ((${2:-0} >= $3 && ${2:-0} <= $4)) || fail "$1: wanted $3..$4, got '$2'"
}

check_stat() {
  local cpu one two events
  for cpu in zen4 sapphirerapids; do
    expect_equal "instructions on $cpu" "$(count_of "$cpu" instructions:u ./known)" 2000004
    expect_equal "branches on $cpu" "$(count_of "$cpu" branches:u ./known)" 1000000
  done
  one=$(count_of zen4 instructions:u sh -c './known; :')
  two=$(count_of zen4 instructions:u sh -c './known; ./known; :')
  expect_between "a second child" $((two - one)) 2000004 2020000
  expect_equal "a second run" "$(on sapphirerapids -- perf stat ./hot 2>&1)" \
    "$(on sapphirerapids -- perf stat ./hot 2>&1)"
  expect_run 0 "cpu/topdown-retiring/" on sapphirerapids -- perf list
  expect_run 0 "CPU1" on zen4 --cpus 2 -- perf stat -a -A -e cycles ./known
  events=$(printf 'branches:u,%.0s' {1..11})instructions:u
  expect_between "the share of 12 events on 6 counters" \
    "$(on zen4 -- perf stat -x , -e "$events" sh -c './hot; ./hot; ./hot; ./hot' 2>&1 |
      awk -F , '$3 == "instructions:u" { print int($5) }')" 40 60
}

check_record() {
  local length
  length=$(count_of sapphirerapids instructions:u ./hot)
  quietly on sapphirerapids -- perf record -e instructions:upp -c 100000 -o precise ./hot
  perf script -i precise -F ip,sym >samples
  # A record is written for the occurrence after the overflow, which may make each period one longer.
  expect_between "precise samples" "$(wc -l <samples)" $((length / 100001)) $((length / 100000))
  expect_between "hot's share" $((100 * $(grep -c ' hot$' samples) / $(wc -l <samples))) 73 76
  quietly on zen4 -- perf record -g -o chains ./hot
  expect_run 0 "hot" perf report -i chains --stdio
  expect_in "a call chain" "$(perf script -i chains -F ip,sym | awk '{ print $2 }' | xargs)" "cold main"
  mv chains earlier
  quietly on zen4 -- perf record -g -o chains ./hot
  expect_equal "a second recording" "$(perf script -i chains)" "$(perf script -i earlier)"
}

# share_of_hot FILE [OPTION...]
share_of_hot() {
  perf report -i "$1" --stdio "${@:2}" | awk '/^ .* hot/ { print int($1); exit }'
}

check_other_units() {
  local cpu sampled=(-e instructions:u -c 1000000)
  for cpu in skylake-x sapphirerapids zen4; do
    quietly on "$cpu" -- perf record -b "${sampled[@]}" -o branches ./hot
    expect_between "hot's branches on $cpu" "$(share_of_hot branches --sort symbol_from)" 73 76
  done
  quietly on skylake-x -- perf record --call-graph lbr "${sampled[@]}" -o stacks ./hot
  expect_in "a call stack" "$(perf script -i stacks -F ip,sym | awk '{ print $2 }' | xargs)" "cold main"
  quietly on zen4 -- perf record -e ibs_op// -c 1000000 -o ops ./hot
  expect_between "hot's ops" "$(share_of_hot ops --sort sym)" 73 76
  expect_run 0 "Joules power/energy-pkg/" on zen4 -- perf stat -a -e power/energy-pkg/ sleep 1
  # Such an event occurs 10 times in 1,000 instructions.
  expect_between "a box's count" "$(on skylake-x -- perf stat -a -x , -e uncore_cha_1/event=0x34/ ./known 2>&1 |
    cut -d , -f 1)" 20000 30000
  expect_run 0 "MiB" on sapphirerapids --cpus 2 -- perf stat -a -e uncore_imc/cas_count_read/,power/energy-pkg/ ./hot
}

check_programs() {
  expect_equal "a program's own events" "$(on zen4 --cpus 3 -- ./own)" \
    "AuthenticAMD, 3 CPUs, pid 1000, slept 100 s
rdpmc 100 thousand
threads 3 hundred thousand
signals 7"
  expect_run 0 "PAPI_TOT_INS : 	2" on skylake-x -- papi_command_line PAPI_TOT_INS
  expect_equal "the streams" "$(echo b a | "$pmusim" exec --cpu zen4 -- sh -c 'tr " " "\n" | sort' | xargs)" "a b"
  expect_run 7 "" on zen4 -- sh -c 'exit 7'
  expect_run 143 "" on zen4 -- sh -c 'kill $$'
  expect_run 0 "a name" on zen4 -- bash -c "exec -a 'a name' sh -c 'echo \$0'"
}

check_refusals() {
  expect_run 2 "no program 'absent' on the PATH" on zen4 -- absent
  expect_run 2 "did you mean 'zen4'" on zenn4 -- true
  expect_run 255 "not modelled: backward" on skylake-x -- perf record --overwrite -o backward ./known
  expect_run 1 "not supported under exec: unshare()" on zen4 -- unshare --user true
}

check_failure() {
  local status=0 said
  said=$(on skylake-x --patch "$checkout/scenarios/checks/planted-faults.cocci" -- \
    perf stat -e branches:u ./known 2>&1) || status=$?
  expect_equal "the status of a failure" "$status" 1
  expect_in "its report" "$said" "time-exact: "
  expect_run 0 "time_enabled" cat "$(sed -n 's/^trace: *//p' <<<"$said")"
  expect_run 1 "time-exact: " bash -c "$(sed -n 's/^replay: *//p' <<<"$said")"
}

check_stat
check_record
check_other_units
check_programs
check_refusals
check_failure
((failures == 0))
