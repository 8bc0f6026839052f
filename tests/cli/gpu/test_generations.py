"""`--backend emulator --arch`."""

import pytest

ARCHITECTURES = ("sm_75", "sm_80", "sm_86", "sm_89", "sm_90", "sm_100", "sm_120")
LARGE_BLOCK = "--scheme ntruhps4096821 --op pke-dec --method tensortru --batch 3 --block 256"


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_each_generations_own_schedules_are_right(pqbench, emulator, arch):
    schemes = "ml-kem-512,lightsaber,ntruhps2048509,lac-128"
    words = f"--scheme {schemes} --op decaps --method 3-phase,tensor --keys distinct --scope device"
    words += " --precision int16,int8 --split schoolbook --batch 3 --min-samples 1"
    rows = pqbench.rows(f"--backend emulator --arch {arch} {words}")
    assert {row["status"] for row in rows} == {"ok"}
    assert all(f"--arch {arch}" in row["command"] for row in rows)


def test_the_rules_see_the_generations_sms(pqbench, emulator):
    words = "--backend emulator --scheme kyber-512 --op ntt --method butterfly --batch 1 --grid 1sm"
    grids = [
        pqbench.rows(f"{words} --arch {arch}")[0]["grid"] for arch in ("sm_75", "9.0", "SM_120")
    ]
    assert grids == [40, 132, 170]


def test_a_block_past_the_generations_shared_memory_is_unsupported(pqbench, emulator):
    (row,) = pqbench.rows(f"--backend emulator --arch sm_75 {LARGE_BLOCK}", code=2)
    assert "bytes of shared memory; the GPU has 65536" in row["reason"]
    assert pqbench.rows(f"--backend emulator --arch sm_90 {LARGE_BLOCK}")[0]["status"] == "ok"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--backend emulator --arch sm_70", "there are: " + ", ".join(ARCHITECTURES)),
        ("--arch sm_86", "add --backend emulator"),
    ],
)
def test_a_bad_architecture_is_refused(pqbench, words, message):
    assert message in pqbench.run(f"verify {words}", code=2).stderr
