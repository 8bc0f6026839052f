"""Past each limit, input is refused at once. Up to it, input is read in a few seconds."""

import json
import resource

import pytest

ACVP = '{"algorithm": "ML-KEM", "testGroups": [{"parameterSet": "ML-KEM-512", '
DECAPS = ACVP + '"function": "decapsulation", "dk": "%s", "tests": [%s]}]}'
CASE = '{"tcId": 1, "c": "", "k": ""}'


def few_resources():
    """Far too little for work that grows with the square of any of these inputs."""
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))


def run_on(pqbench, words, text, code=2):
    (pqbench.folder / "f").write_text(text)
    return pqbench.run(words, "./f", code=code, preexec_fn=few_resources).stderr


@pytest.mark.parametrize(
    ("words", "mebibytes"), [("verify", 256), ("sweep --config", 256), ("merge -o m.json", 1024)]
)
def test_a_file_that_is_too_large_is_refused_unread(pqbench, words, mebibytes):
    with (pqbench.folder / "f").open("wb") as file:
        file.truncate((mebibytes << 20) + 1)

    def too_little_to_read_it():
        resource.setrlimit(resource.RLIMIT_DATA, (2**27, 2**27))

    done = pqbench.run(words, "./f", code=2, preexec_fn=too_little_to_read_it)
    assert f"larger than {mebibytes} MiB" in done.stderr


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: "ss = 00\n" * 200_001, "f:200001: it holds over 200000 records"),
        (lambda: DECAPS % ("", ",".join([CASE] * 200_001)), "over 200000 cases"),
        (lambda: DECAPS % ("00" * 8193, CASE), "dk of tcId 1: over 8192 bytes"),
        (lambda: json.dumps({str(key): 0 for key in range(1001)}), "over 1000 keys"),
    ],
)
def test_a_vector_file_past_a_limit_is_refused(pqbench, make, message):
    assert message in run_on(pqbench, "verify --backend cpu", make())


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"description": json.loads("[" * 32 + "]" * 32)}, "nested over 32 levels"),
        ({"sweeps": [{}] * 10_001}, "over 10000 sweeps"),
        ({"batch": "1:1000000000000"}, "over 100000 values"),
        ({"batch": ["1:50000"] * 9999}, "counting repeats"),
        ({"batch": "1:50000", "sweeps": [{}] * 9999}, "counting repeats"),
        ({"batch": "1:9999", "grid": "1:9999", "block": "1:9999"}, "over 100000 configurations"),
        (
            {
                "scheme": "saber",
                "batch": "1:9",
                "grid": "1:9",
                "block": "1:9",
                "sweeps": [{}] * 999,
            },
            "counting repeats",
        ),
    ],
)
def test_a_config_past_a_limit_is_refused(pqbench, config, message):
    assert message in run_on(pqbench, "sweep --backend cuda --dry-run --config", json.dumps(config))


def test_a_sweep_at_the_limit_is_planned(pqbench):
    config = json.dumps({"scheme": "saber", "op": "keygen", "batch": "1:100000"})
    notice = run_on(pqbench, "sweep --backend cpu --dry-run --config", config, code=0)
    assert "100000 configurations" in notice
