#!/usr/bin/env bash
# usage: kernel_suites_test.sh PMUSIM
# Runs those of the kernel's and perf's own tests that docs/exec.md lists as passing.
set -euo pipefail
readonly pmusim=$1 programs=${BASH_SOURCE[0]%/*}/exec
# shellcheck source=harness/tests/expect.sh
source "${BASH_SOURCE[0]%/*}/expect.sh"

export PERF_BUILDID_DIR=$scratch/ids PERF_CONFIG=/dev/null
cd "$scratch"

simulated() {
  "$pmusim" exec --cpu sapphirerapids --cpus 2 "$@" </dev/null
}

unpack_tests() {
  local image
  image=$("$pmusim" driver build --json | jq --raw-output .image)
  tar --extract --xz --file "$(echo "${image%/images/*}"/series/7.3-v*/tarball | awk '{ print $NF }')" \
    --strip-components 1 --wildcards '*/tools/'{lib,include,build,scripts,arch/x86}'/*' \
    '*/tools/testing/selftests/'{perf_events/,kselftest}'*'
}

check_selftests() {
  local folder=tools/testing/selftests name passes
  while read -r name passes; do
    gcc -w -O1 -pthread -I "$folder" -o "$name" "$folder/perf_events/$name.c"
    simulated -- "./$name" >said 2>&1 || fail "$name: $(tail -n 30 said | tr -d '\0')"
    expect_in "$name" "$(tr -d '\0' <said)" "pass:$passes fail:0"
  done <<END
mmap 3
remove_on_exec 4
watermark_signal 1
END
}

check_libperf() {
  local folder=tools/lib/perf name
  quietly make -C "$folder" EXTRA_CFLAGS=-DNDEBUG tests-static
  for name in cpumap threadmap evsel evlist; do
    gcc -o "$name" -Wl,--wrap=free "-DSUITE=test_$name" "$programs"/{keep_memory,one_suite}.c \
      "$folder"/{"tests/test-$name.o",libperf.a} tools/lib/api/libapi.a
  done
  for name in cpumap threadmap evsel; do
    expect_run 0 "test-$name.c...OK" simulated -- "./$name"
  done
  # The one failure is for want of a tracepoint.
  expect_run 1 "FAILED (1)" simulated --with-fixes -- ./evlist
}

check_perf_test() {
  local name
  while read -r name; do
    expect_run 0 ": Ok" simulated -- perf test "$name"
  done <<END
User space counter reading of instructions
User space counter reading of cycles
PERF_RECORD_* events & perf_sample fields
Number of exit events of a simple workload
Software clock events period values
Use a dummy software event to keep tracking
Track with sched_switch
Event times
Perf time to TSC
END
}

unpack_tests
check_selftests
check_libperf
check_perf_test
((failures == 0))
