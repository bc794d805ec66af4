#!/usr/bin/env bash
# usage: layers_test.sh COMPILE_COMMANDS
# Shows that an include against the direction of dependencies does not build.
set -euo pipefail

readonly commands=$1
failures=0

# expect yes|no TARGET HEADER: whether a file of that target can include that header.
expect() {
  local flags found=yes
  mapfile -t flags < <(grep -m 1 -- "\"command\": .*/$2\.dir/" "$commands" | grep -o -- ' -I[^ ]*' | tr -d ' ')
  echo "#if !__has_include(\"$3\")
#error
#endif" | (cd / && c++ -E -x c++ "${flags[@]}" - >/dev/null 2>&1) || found=no
  if [[ ${#flags[@]} == 0 || $found != "$1" ]]; then
    echo "$2 can include $3: wanted $1, got $found"
    failures=$((failures + 1))
  fi
}

expect yes pmusim_machine harness/records/records.h
expect yes pmusim harness/oracle/checks/checker.h
expect no pmusim_machine harness/oracle/checks/checker.h
expect yes pmusim_oracle harness/machine/listener.h
expect no pmusim_machine harness/oracle/oracle.h
expect no pmusim_machine harness/oracle/ledger.h
expect no pmusim_machine harness/oracle/truth/counter.h
expect no pmusim_machine harness/run/runner.h
expect no pmusim_model harness/support/error.h
expect no pmusim_scenario harness/scenario/profile/profile_loader.h
expect no pmusim_checks harness/machine/driver.h
expect no pmusim_run harness/search/shrink/shrink.h
expect no pmusim_hunt harness/cli/options.h
((failures == 0))
