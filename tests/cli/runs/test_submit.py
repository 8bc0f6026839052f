"""slurm/submit, with an sbatch that runs each job at once. test_slurm.py has a real cluster."""

import json
import os
import subprocess
import sys

import pytest
from conftest import ROOT

SWEEP = "--backend cpu --scheme kyber-512 --op ntt --batch 1:4 --timeout 0"

SBATCH = f"""#!{sys.executable}
import json, os, subprocess, sys
script = next(i for i, word in enumerate(sys.argv) if word.endswith(".sbatch"))
options, job = sys.argv[1:script], sys.argv[script:]
with open("jobs", "a") as jobs:
    print(json.dumps([options, [n for n in os.environ if n.startswith("SBATCH_")]]), file=jobs)
log = next(word for word in options if word.startswith("--output=")).removeprefix("--output=")
for task in map(str, range(int(job[3]) if job[3:] else 1)):
    with open(log.replace("%a", task), "w") as output:
        variables = os.environ | dict(SLURM_ARRAY_TASK_ID=task)
        subprocess.run(["bash", *job], env=variables, stdout=output, stderr=output)
print(7)
"""


@pytest.fixture
def submit(pqbench):
    sbatch = pqbench.folder / "sbatch"
    sbatch.write_text(SBATCH)
    sbatch.chmod(0o755)
    path = f"{pqbench.folder}:{os.environ['PATH']}"
    inherited = {name: value for name, value in os.environ.items() if "SBATCH_" not in name}

    def run(words, code=0, **variables):
        (pqbench.folder / "jobs").write_text("")
        done = subprocess.run(
            [ROOT / "slurm/submit", *words.split()],
            cwd=pqbench.folder,
            env=inherited | {"PQBENCH": str(pqbench.path), "PATH": path} | variables,
            capture_output=True,
            text=True,
        )
        assert done.returncode == code, done.stderr
        assert len(jobs(pqbench)) == (0 if code else 2)
        return done.stderr

    return run


def jobs(pqbench):
    return [json.loads(line) for line in (pqbench.folder / "jobs").read_text().splitlines()]


def contents(pqbench):
    return {path.name: path.read_bytes() for path in (pqbench.folder / "run").iterdir()}


def test_the_same_sweep_may_be_submitted_again(pqbench, submit):
    submit(f"2 run -- {SWEEP}")
    rows = pqbench.read("run/result.json")["results"]
    assert len(rows) == 4
    assert submit(f"2 run -- {SWEEP} --hang-limit 99") == ""
    assert pqbench.read("run/result.json")["results"] == rows
    assert "result.json.old" not in contents(pqbench)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (f"2 run -- {SWEEP} --seed 1", "another seed (0, not 1)"),
        (f"2 run -- {SWEEP} --batch 5", "another selection"),
        (f"2 run -- {SWEEP} --pool 7", "other settings"),
        (f"3 run -- {SWEEP}", "another shard (0/2, not 0/3)"),
    ],
)
def test_a_folder_of_another_sweep_is_refused(pqbench, submit, words, message):
    submit(f"2 run -- {SWEEP}")
    before = contents(pqbench)
    assert message in submit(words, code=2)
    assert contents(pqbench) == before


def test_a_result_of_another_sweep_is_not_overwritten(pqbench, submit):
    submit(f"2 run -- {SWEEP}")
    for shard in pqbench.folder.glob("run/shard-*"):
        shard.unlink()
    assert "result.json: it has another seed" in submit(f"2 run -- {SWEEP} --seed 1", code=2)


def test_rows_that_only_the_nodes_can_refuse_are_not_merged(pqbench, submit):
    submit(f"2 run -- {SWEEP}")
    for name in ("run/shard-0.json", "run/shard-1.json"):
        shard = pqbench.read(name)
        shard["device"]["name"] = "another processor"
        pqbench.write(name, shard)
    submit(f"2 run -- {SWEEP}")
    files = contents(pqbench)
    assert b"shard-1.json is from an earlier submission" in files["merge.log"]
    assert b"another GPU" in files["shard-1.log"]
    assert ("result.json" in files, "result.json.old" in files) == (False, True)


def test_the_merge_says_so_if_no_shard_wrote_a_file(pqbench, submit):
    (pqbench.folder / "run/shard-0.json.journal").mkdir(parents=True)
    submit(f"1 run -- {SWEEP}")
    assert "no shard wrote a file" in (pqbench.folder / "run/merge.log").read_text()


@pytest.mark.parametrize("option", ["-o x", "-ox", "--output=x", "--shard 0/2", "--dry-run"])
def test_an_option_that_the_jobs_must_decide_is_refused(submit, option):
    assert "out of the sweep's options" in submit(f"2 run -- {SWEEP} {option}", code=2)


def test_a_value_that_selects_nothing_is_named_before_the_wait(submit):
    assert "--grid has no effect" in submit(f"1 run -- {SWEEP} --grid 2")


def test_the_merge_asks_for_no_gpu(pqbench, submit):
    for_shards = (
        "--gpus=1 --gpus h100:1 -G 1 -G1 --gpus-per-node 1 --gpus-per-task=1 --cpus-per-gpu 4 "
        "--mem-per-gpu=8G --mem-per-g 8G --ntasks-per-gpu 1 --gpu-bind closest --gres gpu:1 "
        "--gres-flags=enforce-binding --tres-per-task=gres/gpu:1 --exclusive --array 0-0%1"
    )
    variables = {"SBATCH_GPUS": "1", "SBATCH_MEM_PER_GPU": "8G", "SBATCH_ACCOUNT": "lab"}
    submit(f"1 run -p h100 {for_shards} --time=5 -- {SWEEP}", **variables)
    (shard_options, shard_variables), (merge_options, merge_variables) = jobs(pqbench)
    assert " ".join(shard_options).endswith(f"--gres=none -p h100 {for_shards} --time=5")
    assert set(shard_variables) == set(variables)
    assert " ".join(merge_options[2:]) == "-p h100 --time=5 --gres=none --dependency=afterany:7"
    assert merge_variables == ["SBATCH_ACCOUNT"]
