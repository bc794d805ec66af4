#!/usr/bin/env bash
# Runs one search as a Slurm job array, waits for it, and merges the shards.
#
#   slurm-search.sh SHARDS FOLDER review v5.mbox --time 10min
#   slurm-search.sh SHARDS FOLDER explore race.yaml --patch v5.mbox
#   slurm-search.sh SHARDS FOLDER hunt --cpu zen4 --time 1h
#
# The nodes must see FOLDER, this directory, pmusim and its cache under the same paths. Run it again
# with the same FOLDER to go on with the shards of an `explore` that were lost or stopped. Give
# sbatch its options as SBATCH_PARTITION, SBATCH_TIMELIMIT and so on; CPUS_PER_SHARD is 1 unless set.
set -euo pipefail

if [[ ${1-} == --in-job ]]; then
  shards=$2 result=$3/$SLURM_ARRAY_TASK_ID
  shift 3
  [[ $2 != explore ]] || set -- "$@" --state "$result.state"
  # With exec, Slurm's SIGTERM reaches pmusim, which saves its state and prints what it has.
  exec "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --jobs "$SLURM_CPUS_PER_TASK" --json \
    >"$result.json" 2>"$result.log"
fi

if (($# < 3)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 SHARDS FOLDER review|explore|hunt ARGUMENT..." >&2
  exit 2
fi
shards=$1
folder=$(realpath --canonicalize-missing -- "$2")
shift 2
pmusim=$(command -v "${PMUSIM:-pmusim}")
mkdir -p -- "$folder"

# A shard that never starts must not be taken for one of an earlier search.
results=()
for ((shard = 1; shard <= shards; shard++)); do
  results+=("$folder/$shard.json")
done
rm -f -- "${results[@]}"

# sbatch fails if any shard does; which, and why, is for merge to say.
sbatch --wait --job-name=pmusim --array="1-$shards" --cpus-per-task="${CPUS_PER_SHARD:-1}" \
  --output=/dev/null "$0" --in-job "$shards" "$folder" "$pmusim" "$@" >&2 || true
exec "$pmusim" merge --out "$folder/failures" "${results[@]}"
