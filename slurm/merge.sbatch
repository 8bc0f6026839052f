#!/usr/bin/env bash
# Merges the shards in a folder, or fails and names what is missing. Arguments: PQBENCH FOLDER
#SBATCH --job-name=pqbench-merge
#SBATCH --time=10
set -euo pipefail
shopt -s nullglob
pqbench=$1 folder=$2

# An earlier result must not pass for this submission's.
if [[ -f $folder/result.json ]]; then
  mv -f "$folder/result.json" "$folder/result.json.old"
fi

shards=("$folder"/shard-*.json)
if ((${#shards[@]} == 0)); then
  echo "merge: no shard wrote a file; shard-*.log may say why" >&2
  exit 2
fi

# A sweep always writes its file anew, unless it refuses to resume it, as it does on another GPU.
stale=0
for shard in "${shards[@]}"; do
  if [[ $folder/submitted -nt $shard ]]; then
    name=$(basename "$shard" .json)
    echo "merge: $name.json is from an earlier submission; $name.log may say why" >&2
    stale=1
  fi
done
((stale == 0)) || exit 2

status=0
"$pqbench" merge "${shards[@]}" --output "$folder/result.json" --force || status=$?
if [[ -f $folder/result.json ]]; then
  rm -f "$folder/result.json.old"
fi
exit "$status"
