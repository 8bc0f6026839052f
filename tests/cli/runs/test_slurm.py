"""The scripts in slurm/, on a real one-node cluster."""

import os
import subprocess

import pytest
from conftest import ROOT, call, require_tool, validate

pytestmark = pytest.mark.slow

SWEEP = "--backend cpu --scheme kyber-512 --op ntt,intt --batch 1:4 --timeout 0.01"
SUBMIT = f"{ROOT}/slurm/submit 3 run --gres=none -- "


@pytest.fixture
def on_cluster(pqbench):
    require_tool("slurmctld", "slurm-wlm")
    require_tool("ip", "iproute2")

    def run(script):
        command = (ROOT / "slurm/try-on-loopback", "bash", "-ec", script)
        environment = os.environ | {"PQBENCH": str(pqbench.path)}
        call(*command, cwd=pqbench.folder, env=environment, timeout=300)

    return run


def commands(document):
    return [row["command"] for row in document["results"]]


def test_the_merge_names_a_failed_shard_and_submitting_again_finishes_it(pqbench, on_cluster):
    folder = pqbench.folder / "run"
    obstacle = folder / "shard-1.json.journal"
    obstacle.mkdir(parents=True)
    on_cluster(SUBMIT + SWEEP)
    assert "missing shard 1 (of 3" in (folder / "merge.log").read_text()
    assert not (folder / "result.json").exists()
    kept = pqbench.read("run/shard-0.json")["results"]

    obstacle.rmdir()
    on_cluster(SUBMIT + SWEEP)
    merged = pqbench.read("run/result.json")
    validate(merged)
    assert merged["run"]["completed"]
    assert commands(merged) == commands(pqbench.sweep(SWEEP))
    assert all(row in merged["results"] for row in kept)


def test_a_cancelled_shard_keeps_its_rows(pqbench, on_cluster):
    slow = f"{SWEEP} --batch 5:40 --min-time 1 --timeout 1"
    on_cluster(f"""
        {SUBMIT}{slow}
        until grep -qs ops_per_s run/shard-0.json.journal; do sleep 0.1; done
        scancel --name=pqbench
    """)
    shard = pqbench.read("run/shard-0.json")
    assert not shard["run"]["completed"]
    assert {row["status"] for row in shard["results"]} == {"ok"}
    assert "shard-0.json is unfinished" in (pqbench.folder / "run/merge.log").read_text()


def test_a_mistake_in_the_sweep_is_refused_before_anything_is_submitted(pqbench):
    done = subprocess.run(
        f"{SUBMIT}--scheme kyber-786".split(),
        cwd=pqbench.folder,
        env=os.environ | {"PQBENCH": str(pqbench.path)},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, list(pqbench.folder.iterdir())) == (2, [])
    assert "did you mean kyber-768" in done.stderr
