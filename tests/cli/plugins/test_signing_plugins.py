"""Plug-ins that sign and verify. The source is tests/harness/plugins/signer.cpp."""

from conftest import BUILD

SIGNER = f"--backend cpu --plugin {BUILD}/lib/test-plugins/signer.so --implementation signer"
FAST = "--min-samples 1 --min-time 0"


def test_verify_mixes_contexts_unless_it_is_given_a_length(pqbench):
    done = pqbench.run(f"verify {SIGNER} --method honest,ignores-context --dump wrong", code=1)
    assert "1 of 2 configurations passed" in done.stdout
    assert "ignores-context" in done.stdout
    (folder,) = (pqbench.folder / "wrong").iterdir()
    assert (folder / "input-context.bin").read_bytes() != b""
    pqbench.run(f"verify {SIGNER} --method ignores-context --message-bytes 40 --batch 3")


def test_verify_finds_a_verifier_that_only_compares_the_commitment(pqbench):
    done = pqbench.run(f"verify {SIGNER} --method only-compares", code=1)
    assert "with --message-bytes 32, item " in done.stdout
    assert "verify_status is wrong at byte 0: expected 01, got 00" in done.stdout


def test_honest_signing_keeps_its_rate_and_remembered_signatures_earn_none(pqbench):
    honest, remembers = pqbench.rows(f"{SIGNER} {FAST} --method honest,remembers --batch 3", 1)
    assert honest["status"] == "ok"
    assert "times as long on inputs that are new and all distinct" in remembers["reason"]
