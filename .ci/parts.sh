# shellcheck shell=bash
# Runs the named parts of a job, some in the background, and sums them up.

declare -A running_parts=()
part_results=()
has_failed_part=0

heading() {
  printf '\n== %s\n' "$1"
}

die() {
  echo "dev: $1" >&2
  exit 1
}

record_part() {
  local name=$1 status=$2
  if ((status == 0)); then
    part_results+=("ok    $name")
  else
    part_results+=("FAIL  $name (exit status $status)")
    has_failed_part=1
  fi
  return "$status"
}

# run_part NAME COMMAND...
run_part() {
  local name=$1 status=0
  shift
  heading "$name"
  "$@" || status=$?
  record_part "$name" "$status"
}

# start_part NAME COMMAND...: its output is held back until finish_part.
start_part() {
  local name=$1
  shift
  trap stop_parts EXIT
  # Job control gives the part a process group, so that its children can be stopped with it.
  set -m
  "$@" </dev/null >"build/$name.log" 2>&1 &
  running_parts[$name]=$!
  set +m
}

finish_part() {
  local name=$1 status=0
  heading "$name (follow it in build/$name.log)"
  wait "${running_parts[$name]}" || status=$?
  unset "running_parts[$name]"
  cat "build/$name.log"
  record_part "$name" "$status" || true
}

stop_parts() {
  local group
  for group in "${running_parts[@]}"; do
    kill -- "-$group" 2>/dev/null || true
  done
}

conclude() {
  heading "Summary, after $((SECONDS / 60)) min $((SECONDS % 60)) s"
  printf '%s\n' "${part_results[@]}"
  return "$has_failed_part"
}
