#!/usr/bin/env bash
# Merges the shards in a folder, or fails and names what is missing. Arguments: PQBENCH FOLDER
#SBATCH --job-name=pqbench-merge
#SBATCH --time=10
set -euo pipefail
shopt -s nullglob
exec "$1" merge "$2"/shard-*.json --output "$2/result.json" --force
