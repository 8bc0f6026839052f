"""libFuzzer on each reader, under ASan and UBSan. PQBENCH_FUZZ_SECONDS lengthens the runs."""

import json
import os
import re
import shutil
import subprocess

import pytest
from conftest import BUILD, ROOT, build, call, require_tool

pytestmark = pytest.mark.slow

FUZZERS = BUILD / "fuzz"
SECONDS = os.environ.get("PQBENCH_FUZZ_SECONDS", "20")


def acvp_seeds():
    def vector_set(group, **test):
        groups = [group | {"tests": [{"tcId": 1} | test]}]
        return {"vsId": 1, "algorithm": "ML-KEM", "mode": "keyGen", "testGroups": groups}

    group = {"parameterSet": "ML-KEM-512"}
    check = group | {"function": "decapsulationKeyCheck", "dk": "0a"}
    seeded = group | {"function": "decapsulation", "keyFormat": "seed"}
    halves = [vector_set(group, d="00", z="01"), vector_set({}, ek="02", dk="03")]
    signing = {"parameterSet": "ML-DSA-44", "signatureInterface": "external", "preHash": "preHash"}
    hashed = {"seed": "01" * 32, "message": "", "context": "02", "hashAlg": "SHA2-224"}
    return [
        json.dumps(
            vector_set(signing, **hashed, testPassed=False)
            | {"algorithm": "ML-DSA", "mode": "sigGen"}
        ),
        "\f".join(map(json.dumps, halves)),
        "\f".join(json.dumps([half, half | {"vsId": 2}]) for half in halves),
        json.dumps(vector_set(seeded, seed="01" * 64, c="02" * 768, k="03" * 32)),
        "// A comment\n" + json.dumps([{"acvVersion": "1.0"}, vector_set(check, testPassed=True)]),
    ]


def result_seeds():
    document = json.loads((ROOT / "tests/data/result-v1.json").read_text())
    row = document["results"][0]
    document["run"] |= {"shard": {"index": 1, "count": 2}, "plan": {"configurations": 3}}
    heading = json.dumps(document | {"results": []})
    return [json.dumps(document | {"results": [row]}), f"J{heading}\n{json.dumps(row)}\n"]


SEEDS = {
    "acvp": acvp_seeds,
    "config": lambda: [
        '{"include": "quick", "scheme": "saber", "seed": 1, "pool": "all", "warm": true, "sweeps":'
        '[{"op": ["enc*"], "batch": [2.0, "1:9:x3"], "grid": "2sm"}, {"backend": "cpu"}]}'
    ],
    "range": lambda: ["auto", "68:272:68", "1sm:8sm:x2", "0/4"],
    "result": result_seeds,
    "records": lambda: [
        f"# Name\n\n[a]\ncount = 0\nseed = {'0F' * 48}\npk = 00\nsk = 01\nct = 02\nss = 03\n",
        "d=00\r\nz=01\r\nmsg=02\r\nsk=03\r\nct_n=04\r\nss_n=05\r\n" * 2,
        "A title\n[dk: 00]\n\nc: 01\nk: 02\n\nc: 03\nresult: fail\nk:\n// the end\n",
        "vsId = 1\nparameterSet = ML-KEM-512\nfunction = decapsulation\ntcId = 1\n"
        f"seed = {'01' * 64}\nc = {'02' * 768}\nk = {'03' * 32}\nrho = {'04' * 8}\n",
        f"[Kyber-512-r3]\nSeed = {'05' * 48}\nSS = {'06' * 32}\nPK = {'07' * 16}\n",
        f"ek = {'00' * 800}\ntestPassed = true\n\nek = 00\ntestPassed = false\n",
        f"{'FF' * 800}\n" * 2,
        f"count = 0\nmlen = 1\nmsg = 00\npk = 01\nsm = {'02' * 8}\n",
        f"[ML-DSA-44]\nexternalMu = true\nxi = {'01' * 32}\nmu = {'02' * 64}\nresult = fail\n",
        f"deterministic = true\nxi = {'01' * 32}\nctx = 03\nsm = {'00' * 2421}\n",
    ],
}


@pytest.fixture(scope="module")
def fuzzers():
    compiler = shutil.which("clang++-22") or require_tool("clang++", "clang")
    options = ["-DPQBENCH_FUZZERS=ON", "-DPQBENCH_TESTS=OFF", "-DPQBENCH_EMULATOR=OFF"]
    call("cmake", "-S", ROOT, "-B", FUZZERS, f"-DCMAKE_CXX_COMPILER={compiler}", *options)
    build(FUZZERS, "fuzzers")


@pytest.mark.parametrize("reader", SEEDS)
def test_no_input_does_worse_than_a_refusal(fuzzers, reader):
    """The corpus stays in the build folder, and so does any input that fails."""
    corpus = FUZZERS / "corpus" / reader
    corpus.mkdir(parents=True, exist_ok=True)
    for index, seed in enumerate(SEEDS[reader]()):
        (corpus / f"seed-{index}").write_text(seed)
    limits = [f"-max_total_time={SECONDS}", "-timeout=20", "-max_len=8192"]
    command = [FUZZERS / f"fuzz-{reader}", "-seed=1", *limits, reader]
    done = subprocess.run(
        command, cwd=corpus.parent, capture_output=True, text=True, errors="replace"
    )
    assert done.returncode == 0, done.stderr[-5000:]
    assert int(re.search(r"Done (\d+) runs", done.stderr)[1]) > 100
