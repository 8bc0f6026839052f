"""`verify FILE...` on the published files."""

import hashlib
import json
import re

import pytest

pytestmark = pytest.mark.patient

RSP = "ml-kem/ML-KEM-768/PQCkemKAT_2400.rsp"
KEYGEN = "ml-kem/acvp/ML-KEM-keyGen-FIPS203"
ENCAPS = "ml-kem/acvp/ML-KEM-encapDecap-FIPS203"


@pytest.fixture
def rsp(vectors):
    return (vectors / RSP).read_text()


@pytest.fixture
def verify_text(pqbench):
    def verify(text, code=0):
        (pqbench.folder / "file").write_bytes(text.encode())
        done = pqbench.run("verify --backend cpu file", code=code)
        return done.stderr if code == 2 else done.stdout

    return verify


def only_fields(text, names):
    return "".join(line for line in text.splitlines(True) if line.split(" ")[0] in names)


def test_all_240_acvp_cases_pass(pqbench, backend, vectors):
    done = pqbench.run(f"verify --backend {backend}", vectors / "ml-kem/acvp")
    assert f"240 of 240 cases passed on the {backend}" in done.stdout


@pytest.mark.parametrize("family", ["ml-kem", "kyber"])
def test_the_rsp_files_pass_under_the_scheme_that_their_content_gives(
    pqbench, backend, vectors, family
):
    files = sorted((vectors / family).glob("*/*.rsp"))
    done = pqbench.run(f"verify --backend {backend}", *files)
    assert "30 of 30 cases passed" in done.stdout
    schemes = [line.split()[-4] for line in done.stdout.splitlines()[1:4]]
    assert schemes == [f"{family}-{size}" for size in (1024, 512, 768)]


def test_sabers_files_pass(pqbench, backend, vectors):
    done = pqbench.run(f"verify --backend {backend}", vectors / "saber")
    assert "30 of 30 cases passed" in done.stdout


@pytest.mark.parametrize(("family", "cases"), [("ntru", 40), ("lac", 30)])
def test_ntrus_and_lacs_files_pass(pqbench, backend, vectors, family, cases):
    done = pqbench.run(
        f"verify --backend {backend} --keys distinct --method tensor", vectors / family
    )
    assert f"{cases} of {cases} cases passed" in done.stdout


@pytest.mark.parametrize("family", ["efrodokem", "frodokem"])
def test_frodos_files_of_one_name_are_told_apart_and_pass(pqbench, backend, vectors, family):
    method = "tensor" if family == "efrodokem" else "dp2a"
    words = f"verify --backend {backend} --keys distinct --method {method}"
    *table, _, summary = pqbench.run(words, vectors / family).stdout.splitlines()[1:]
    assert summary.startswith("12 of 12 cases passed")
    assert all(line.split()[-4] in line.split()[0].lower() for line in table)


@pytest.mark.parametrize(
    "names",
    [
        ["prompt.json", "expectedResults.json"],
        ["expectedResults.json", "prompt.json"],
        ["prompt.json"],
        ["internalProjection.json"],
    ],
)
def test_acvp_files_are_taken_in_each_form(pqbench, vectors, names):
    done = pqbench.run("verify --backend cpu", *(vectors / ENCAPS / name for name in names))
    assert "165 of 165 cases passed" in done.stdout


def test_a_prompt_needs_its_own_results(pqbench, vectors):
    prompt = pqbench.folder / "prompt.json"
    prompt.write_bytes((vectors / ENCAPS / "prompt.json").read_bytes())
    assert "expectedResults.json" in pqbench.run("verify --backend cpu", prompt, code=2).stderr
    pqbench.run("verify --backend cpu", prompt, vectors / KEYGEN / "expectedResults.json", code=2)


def test_each_kind_of_acvp_case_can_fail(verify_text, vectors):
    document = json.loads((vectors / ENCAPS / "internalProjection.json").read_text())
    for group in document["testGroups"]:
        for test in group["tests"][:4]:
            if "testPassed" in test:
                test["testPassed"] = not test["testPassed"]
            else:
                test["k"] = "00" * 32
    output = verify_text(json.dumps([{"acvVersion": "1.0"}, document]), code=1)
    assert f"{165 - 4 * len(document['testGroups'])} of 165 cases passed" in output


def test_a_selection_says_what_it_left_out(pqbench, vectors):
    done = pqbench.run("verify --backend cpu --scheme ml-kem-512", vectors / KEYGEN)
    assert "25 of 25 cases passed on the cpu back end; 50 more were not run" in done.stdout
    pqbench.run("verify --backend cpu --op decaps", vectors / KEYGEN, code=2)


@pytest.mark.parametrize("field", ["pk", "sk", "ct", "ss"])
def test_one_wrong_digit_fails_its_record_alone(verify_text, rsp, field):
    at = rsp.index(f"{field} = ", rsp.index("count = 3")) + 20
    output = verify_text(rsp[:at] + ("1" if rsp[at] == "0" else "0") + rsp[at + 1 :], code=1)
    assert "count = 3: " in output
    assert "9 of 10 cases passed" in output


def test_a_file_of_another_version_fails_and_is_told_which_it_fits(pqbench, vectors):
    done = pqbench.run("verify --backend cpu --scheme kyber-768", vectors / RSP, code=1)
    assert "fits ml-kem-768 (FIPS 203), not kyber-768" in done.stdout


def test_a_round_3_frodo_file_fails_as_the_salted_scheme(pqbench, vectors):
    folder = vectors / "efrodokem/eFrodoKEM-640-AES"
    done = pqbench.run("verify --backend cpu --scheme frodokem-640-aes", folder, code=1)
    assert "fits efrodokem-640-aes (round-3 FrodoKEM), not frodokem-640-aes" in done.stdout


def test_a_file_of_the_2023_draft_is_named(verify_text, vectors):
    text = (vectors / "ml-kem/cctv-draft/unluckysample/ML-KEM-768.txt").read_text()
    output = verify_text(text, code=1)
    assert "keygen fits kyber-768" in output
    assert "2023 draft" in output


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text.lower().rstrip(),
        lambda text: text.replace(" = ", "\t=").replace("\n\n", " # note\n"),
        lambda text: text[text.index("count") :].replace("\n", "\r"),
        lambda text: only_fields(text, ["sk", "ct", "ss"]),
        lambda text: only_fields(text, ["count", "seed", "pk"]),
    ],
)
def test_untidy_and_partial_files_pass(verify_text, rsp, change):
    assert "10 of 10 cases passed" in verify_text(change(rsp))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: "", "file:1: it holds no records"),
        (lambda text: text[: text.rindex("ss = ")], "file:66: the record is truncated"),
        (lambda text: text.rstrip()[:-2], "file:71: ss has 31 bytes"),
        (lambda text: text.rstrip()[:-1], "file:71: ss: an odd number"),
        (lambda text: text.replace("ct = ", "ct = G", 1), "file:7: ct: character 1"),
        (lambda text: text.replace("ct = ", "sig = ", 1), "file:7: unknown key 'sig'"),
        (lambda text: only_fields(text, ["count", "seed"]), "file:1: the record has too few"),
        (lambda text: only_fields(text, ["count", "ct"]), "file:1: count = 0 has too few"),
        (lambda text: text[: text.index("count = 1") - 6], "file:3: no scheme here has the sizes"),
        (lambda text: text[: text.rindex("ss = ") + 5], "file:71: ss is empty: the record is trun"),
        (lambda text: text.replace("pk = ", "pk = 00"), "no scheme here has the sizes"),
        (lambda text: text[: text.index("pk = ")] + "pk =\nsk =\n", "file:5: pk is empty, as in"),
        (lambda text: only_fields(text, ["count", "seed"]), "a request (.req) file"),
        (lambda text: '{"algorithm": "ML-KEM", "testGroups": []}', "no cases"),
        (lambda text: '{\n"testGroups": [', "file:2: not valid JSON"),
        (lambda text: '{"a":' * 100000, "file:1: nested"),
    ],
)
def test_a_damaged_file_is_refused_with_the_place_and_cause(verify_text, rsp, change, message):
    assert message in verify_text(change(rsp), code=2)


def test_records_with_coins_in_place_of_a_seed_test_every_operation(verify_text, rsp):
    # What the first seed draws.
    coins = {
        "d": "7C9935A0B07694AA0C6D10E4DB6B1ADD2FD81A25CCB148032DCD739936737F2D",
        "z": "B505D7CFAD1B497499323C8686325E4792F267AAFA3F87CA60D01CB54F29202A",
        "msg": "EB4A7C66EF4EBA2DDB38C88D8BC706B1D639002198172A7B1942ECA8F6C001BA",
    }
    answers = rsp[rsp.index("pk = ") : rsp.index("count = 1")]

    def record(coins):
        return "".join(f"{name} = {value}\n" for name, value in coins.items()) + answers

    assert "1 of 1 cases passed" in verify_text(record(coins))
    for name in coins:
        assert "0 of 1 cases passed" in verify_text(record(coins | {name: "00" * 32}), code=1)


def test_a_records_rejected_ciphertext_is_a_case_of_its_own(verify_text, rsp):
    record = rsp[: rsp.index("count = 1")]
    z = bytes.fromhex(only_fields(record, ["sk"]).split()[-1])[-32:]
    ct = bytes(1088)
    ss = hashlib.shake_256(z + ct).hexdigest(32)
    assert "2 of 2 cases passed" in verify_text(f"{record}ct_n = {ct.hex()}\nss_n = {ss}")
    wrong = verify_text(f"{record}ct_n = {ct.hex()}\nss_n = {z.hex()}", code=1)
    assert "count = 0 (ct_n): ss is wrong" in wrong


def test_a_prompt_and_its_results_pass_in_the_protocols_wrapper(pqbench, vectors):
    for name in ("prompt.json", "expectedResults.json"):
        vector_set = json.loads((vectors / KEYGEN / name).read_text())
        pqbench.write(name, [{"acvVersion": "1.0"}, vector_set])
    assert "75 of 75 cases passed" in pqbench.run("verify --backend cpu .").stdout


def test_a_missing_file_or_an_empty_folder_is_never_a_pass(pqbench):
    assert "cannot read absent.rsp" in pqbench.run("verify absent.rsp", code=2).stderr
    assert "no .rsp or ACVP file" in pqbench.run("verify .", code=2).stderr


def test_nists_files_with_seed_keys_pass_and_their_keyless_checks_count_apart(pqbench, vectors):
    summary = pqbench.run("verify --backend cpu", vectors / "ml-kem/acvp-v43").stdout
    assert "24 of 24 cases passed" in summary
    assert "2 of them were decided on the host; 6 more could not be tested" in summary


def test_wrong_answers_get_no_hint_that_the_records_do_not_bear_out(verify_text, vectors):
    (file,) = (vectors / "saber").glob("*/*2304.rsp")
    output = verify_text(re.sub(r"seed = \w+", "seed = " + "00" * 48, file.read_text()), code=1)
    assert "its keygen fits none" in output
    assert "uSaber" not in output
