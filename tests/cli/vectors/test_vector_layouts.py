"""Every layout passes, however it is saved, and fails when one digit is wrong."""

import json
import re

import pytest
from conftest import ROOT
from vector_samples import (
    SAMPLES,
    SEEDED,
    WHOLE,
    digest,
    sample,
    save,
    spoil,
    verdict,
    verify,
    write,
)

BAD_KEY = "FFFF" + WHOLE[0]["pk"][4:]
ANSWERS = "pk = {pk}; sk = {sk}; ct = {ct}; ss = {ss}"


def acvp(function, *names):
    own = {"ek": "pk", "dk": "sk", "m": "msg", "c": "ct", "k": "ss"}
    tests = [
        {"tcId": index} | {name: values[own.get(name, name)] for name in names}
        for index, record in enumerate(WHOLE)
        for values in [record | {"seed": record["d"] + record["z"]}]
    ]
    group = {"parameterSet": "ML-KEM-512", "function": function, "tests": tests}
    return json.dumps({"algorithm": "ML-KEM", "testGroups": [group]}, indent=1)


#: A file of two records, and the fields in which a wrong digit must show.
LAYOUTS = {
    "nist": (write("count = {count}; seed = {seed}; " + ANSWERS, SEEDED), "seed pk sk ct ss"),
    "nist-with-coins": (
        write("z = {z}; d = {d}; msg = {msg}; ct_n = {ct_n}; ss_n = {ss_n}; " + ANSWERS, WHOLE),
        "z d msg pk sk ct ss ct_n ss_n",
    ),
    "aws-lc": (sample("named-coins.txt"), "keypair_coins encap_coins pk sk ct ss"),
    "boringssl-keygen": (
        write("seed: {d}{z}; public_key: {pk}; private_key: {sk}", WHOLE),
        "seed public_key private_key",
    ),
    "boringssl-encaps": (
        write(
            "entropy: {msg}; public_key = {pk}; result: pass; "
            "ciphertext: {ct}; shared_secret: {ss}",
            WHOLE,
        ),
        "entropy public_key ciphertext shared_secret",
    ),
    "boringssl-decaps": (
        write("private_key: {sk}; ciphertext: {ct}; result: pass; shared_secret: {ss}", WHOLE),
        "private_key ciphertext shared_secret",
    ),
    "boringssl-nist-keygen": (sample("colons.txt"), "z d ek dk"),
    "boringssl-nist-decaps": (sample("key-in-heading.txt"), "dk c k"),
    "wycheproof": (
        write(
            "K = {ss}; c = {ct}; ek = {pk}; result = valid; seed = {d}{z}; flags = Strcmp",
            WHOLE,
            "[parameterSet = ML-KEM-512]\n",
        ),
        "K c ek seed",
    ),
    "botan": (
        write(
            "Seed = {seed}; SS = {ss}; PK = {pk#}; SK = {sk#}; CT = {ct#}; "
            "CT_N = {ct_n}; SS_N = {ss_n}",
            SEEDED,
            "[ML-KEM-512]\n",
        ),
        "Seed SS PK SK CT CT_N SS_N",
    ),
    "botan-encaps": (
        write("EK = {pk}; M = {msg}; K = {ss}; C = {ct#}", WHOLE, "[ML-KEM-512]\n"),
        "EK M K C",
    ),
    "botan-keygen": (
        write(
            "Z = {z}; D = {d}; EK = {pk#}; DK = {short}",
            [record | {"short": digest(record["d"] + record["z"])} for record in WHOLE],
            "[ML-KEM-512]\n",
        ),
        "Z D EK DK",
    ),
    "bouncy-castle": (sample("random-96.rsp"), "random pk sk ct ss"),
    "bouncy-castle-acvp": (
        write(
            "mode = encapDecap; parameterSet = ML-KEM-512; function = decapsulation; dk = {sk}; "
            "tcId = {count}; c = {ct}; k = {ss}; reason = no modification",
            WHOLE,
        ),
        "dk c k",
    ),
    "go": (
        write(
            "d = {d}; H(ek) = {z}; z = {z}; ek = {pk}; dk = {sk}; m = {msg}; K = {ss}; c = {ct}",
            WHOLE,
        ),
        "d z ek dk m K c",
    ),
    "key-as-seed": (write("dk = {d}{z}; c = {ct}; K = {ss}", WHOLE), "dk c K"),
    "two-sets": (sample("two-parameter-sets.rsp"), "d z msg pk sk ct ss"),
    "acvp-keygen": (acvp("keyGen", "d", "z", "ek", "dk"), "d z ek dk"),
    "acvp-encaps": (acvp("encapsulation", "ek", "m", "c", "k"), "ek m c k"),
    "acvp-decaps": (acvp("decapsulation", "dk", "c", "k"), "dk c k"),
    "acvp-seed": (acvp("decapsulation", "seed", "c", "k"), "seed c k"),
    "acvp-seed-and-keys": (acvp("decapsulation", "d", "z", "ek", "dk", "c", "k"), "d z ek dk c k"),
    "key-check": (sample("key-check.kat"), ""),
    "bare-keys": (f"{BAD_KEY}\n" * 2, ""),
}


def ways_to_save(text):
    ways = {
        "crlf": text.replace("\n", "\r\n"),
        "mark": "\ufeff" + text.rstrip(),
        "blank-lines": "\n" + text.replace("\n", "\n\n"),
        "lower-digits": re.sub(r"\b[0-9A-F]{32,}", lambda digits: digits[0].lower(), text),
    }
    if not text.startswith("{"):
        ways |= {"upper": text.upper(), "lower": text.lower(), "title": "Our vectors\n\n" + text}
        ways["no-blank-lines"] = text.replace("\n\n", "\n")
    return ways


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_passes_alike_however_it_is_saved(pqbench, layout):
    text, _ = LAYOUTS[layout]
    ways = {"plain": text} | ways_to_save(text)
    for name, saved in ways.items():
        save(pqbench, name, saved)
    results = {name: [] for name in ways}
    for row in verdict(pqbench, ".")["files"]:
        assert (row["unused_fields"], row["decided_on_host"], row["not_run"]) == ({}, 0, 0)
        results[row["file"][2:]].append((row["scheme"], row["operations"], row["passed"]))
    assert sum(passed for *_, passed in results["plain"]) == (4 if "ct_n" in text.lower() else 2)
    assert results == dict.fromkeys(ways, results["plain"])


@pytest.mark.parametrize("layout", [name for name, (_, fields) in LAYOUTS.items() if fields])
def test_one_wrong_digit_in_any_field_fails(pqbench, layout):
    text, fields = LAYOUTS[layout]
    # Some names differ only in case.
    names = {
        save(pqbench, f"{i}-{name}", spoil(text, name)) for i, name in enumerate(fields.split())
    }
    rows = verdict(pqbench, *names, code=1)["files"]
    assert {row["file"] for row in rows if row["passed"] < row["cases"]} == names
    assert not any("2023" in problem for row in rows for problem in row["problems"])


@pytest.mark.parametrize(
    "text",
    [
        sample("key-check.kat").replace("True", "False"),
        sample("key-check.kat").replace("False", "True"),
        sample("key-check.kat").replace("FFFF", "0000"),
        f"{BAD_KEY}\n{WHOLE[0]['pk']}\n",
        LAYOUTS["boringssl-encaps"][0].replace("pass", "fail", 1),
        LAYOUTS["boringssl-decaps"][0].replace("pass", "fail", 1),
        LAYOUTS["wycheproof"][0].replace("valid", "invalid", 1),
    ],
    ids=range(7),
)
def test_a_wrong_verdict_fails(pqbench, text):
    assert "1 of 2 cases passed" in verify(pqbench, save(pqbench, "f", text), code=1).stdout


def test_refusals_go_to_the_kernels_or_the_host_or_are_counted_apart(pqbench):
    key, ct = WHOLE[0]["sk"], WHOLE[0]["ct"]
    refused = [
        f"entropy: {'00' * 32}\npublic_key: {BAD_KEY}",
        f"entropy: {'00' * 32}\npublic_key: {BAD_KEY[:100]}",
        f"private_key: {key[:-80]}{'0' * 80}\nciphertext: {ct}",
        f"private_key: {key}\nciphertext: {ct}00",
        f"private_key: FFFF{key[4:]}\nciphertext: {ct}",
    ]
    text = "".join(f"{record}\nresult: fail\nshared_secret:\n\n" for record in refused)
    (row,) = verdict(pqbench, save(pqbench, "f", text))["files"]
    assert row["operations"] == ["encaps", "check-keys"]
    assert (row["passed"], row["untestable"]) == (4, 1)
    assert row["unused_fields"] == {"entropy": 1, "ciphertext": 1, "private_key": 1}
    assert row["host_cases"] == ["the record at line 6", "the record at line 16"]


def test_a_seed_beside_its_coins_is_checked_or_named_as_unused(pqbench):
    # What NIST's first seed draws, as d || z.
    seed = (
        "061550234D158C5EC95595FE04EF7A25767F2E24CC2BC479D09D86DC9ABCFDE7"
        "056A8C266F9EF97ED08541DBD2E1FFA1"
    )
    z = "B505D7CFAD1B497499323C8686325E4792F267AAFA3F87CA60D01CB54F29202A"
    d = "7C9935A0B07694AA0C6D10E4DB6B1ADD2FD81A25CCB148032DCD739936737F2D"
    record = write(f"seed = {seed}; d = {d}; z = {z}; sk = {{sk}}; ct = {{ct}}; ss = {{ss}}", WHOLE)
    save(pqbench, "f", spoil(record, "seed"))
    output = verify(pqbench, "f", options="--op decaps", code=1).stdout
    assert "the record at line 8: seed does not agree with d" in output

    unrelated = write(f"seed = {seed}; d = {{d}}; z = {{z}}; msg = {{msg}}; " + ANSWERS, WHOLE)
    assert "f: unused fields: seed\n" in verify(pqbench, save(pqbench, "f", unrelated)).stdout


def test_joined_files_and_mixed_kinds_of_record_need_no_heading(pqbench):
    text = re.sub(r"\[.*\]\n", "", sample("two-parameter-sets.rsp"))
    text += "\n" + write("c = {ct}; dk = {sk}; k = {ss}; result = valid", WHOLE)
    rows = verdict(pqbench, save(pqbench, "f", text))["files"]
    assert [(row["scheme"], row["passed"]) for row in rows] == [
        ("ml-kem-512", 3),
        ("ml-kem-768", 1),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (sample("colons.txt").replace("z: ", "z ", 1), "f:1: expected `name = value`"),
        (sample("colons.txt") + "The end\n", "f:10: expected `name = value`"),
        (sample("named-coins.txt").replace("ss =", "secret ="), "f:7: unknown key 'secret'"),
        (sample("key-check.kat").replace("False", "Maybe"), "f:5: testPassed is 'Maybe'"),
        (sample("flat-acvp.txt").rsplit("dk", 1)[0], "truncated: it has no dk"),
        (sample("flat-acvp.txt").replace("512", "768"), "does not have the sizes of ml-kem-768"),
        (sample("two-parameter-sets.rsp").rsplit("ss", 1)[0], "truncated: it has no ss"),
        (sample("two-parameter-sets.rsp")[:-3], "may be truncated"),
        (write("seed = {d}; " + ANSWERS, WHOLE), "seed has 32 bytes, and ml-kem-512 takes 48 or"),
        (f"{BAD_KEY}\n{BAD_KEY[:-2]}", "f:2: expected a key of 1600 hex digits"),
        (f"[dk: {'00' * 2**20}]\n" + "c: 00\nk: 00\n" * 129, "larger than 256 MiB"),
    ],
    ids=range(11),
)
def test_damage_is_refused_in_any_layout(pqbench, text, message):
    assert message in verify(pqbench, save(pqbench, "f", text), code=2).stderr


def test_the_kernels_pass_what_only_these_layouts_ask(pqbench, backend):
    refusal = f"m = {'00' * 32}\nek = {BAD_KEY}\nresult = invalid\n"
    files = [save(pqbench, "botan", LAYOUTS["botan"][0]), save(pqbench, "refusal", refusal)]
    options = f"--backend {backend} --method butterfly --reduction plantard --keys distinct"
    done = pqbench.run(f"verify {options}", *files, SAMPLES / "acvp-seed-keys")
    assert "7 of 7 cases passed" in done.stdout


def test_the_manual_lists_every_name_that_is_read():
    source = (ROOT / "kat/files/vocabulary.cpp").read_text()
    lists = re.findall(r'\{((?:"\w+",?\s*)+)\}', source)
    names = {name for text in lists for name in re.findall(r"\w+", text)}
    assert len(names) > 40
    assert names - set(re.findall(r"`(\w+)`", (ROOT / "docs/vector-files.md").read_text())) == set()
