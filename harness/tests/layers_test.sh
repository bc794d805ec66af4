#!/usr/bin/env bash
# usage: layers_test.sh CHECK_LAYERS
set -euo pipefail

readonly check_layers=$1
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
failures=0

# expect FILE INCLUDE [COMPLAINT]: checks a tree whose one file has that include on line 2.
expect() {
  local file=$1 wanted="0 " status=0 said
  if (($# == 3)); then
    wanted="1 $file:2: $3"
  fi
  rm -rf "$root/a tree"
  mkdir -p "$root/a tree"/{model,harness,"${file%/*}"}
  printf '#include <vector>\n#include %s\n' "$2" >"$root/a tree/$file"
  said=$("$check_layers" "$root/a tree") || status=$?
  if [[ "$status $said" != "$wanted" ]]; then
    echo "$file including $2: wanted '$wanted', got '$status $said'"
    failures=$((failures + 1))
  fi
}

expect model/intel/a.cpp '"model/core/types.h"'
expect model/tests/a.cpp '"harness/profile/profile_loader.h"'
expect harness/checks/a.h '"harness/scenario/check_names.h"'
expect harness/drivers/symbols/a.h '"harness/scenario/step.h"'
expect harness/drivers/linux/services/a.c '"services.h"'

expect model/intel/a.cpp '"harness/support/error.h"' \
  "model/intel may not depend on harness/support/error.h"
expect model/core/a.cpp '"model/intel/pebs.h"' "model/core may not depend on model/intel/pebs.h"
expect harness/checks/a.h '"harness/scenario/step.h"' \
  "harness/checks may not depend on harness/scenario/step.h"
expect harness/drivers/image/a.cpp '<model/core/types.h>' \
  "harness/drivers may not depend on model/core/types.h"
expect harness/records/a.h '"../machine/cpus.h"' \
  "harness/records may not depend on harness/machine/cpus.h"
expect harness/machine/a.cpp '"harness/checks/checker.h"' \
  "harness/machine may not depend on harness/checks/checker.h"
expect harness/unlisted/a.cpp '"harness/support/error.h"' \
  "harness/unlisted may not depend on harness/support/error.h"

((failures == 0))
