#!/usr/bin/env bash
# One shard of a sweep, as a task of a job array. Arguments: PQBENCH FOLDER SHARDS [sweep options]
#SBATCH --job-name=pqbench
#SBATCH --gres=gpu:1
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail
pqbench=$1 folder=$2 shards=$3
shift 3

# With exec, Slurm's SIGTERM at the time limit reaches the sweep, which writes the rows that it has.
exec "$pqbench" sweep "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --resume \
  --output "$folder/shard-$SLURM_ARRAY_TASK_ID.json"
