"""`verify FILE...` on the published files of signatures, and on what can be made of them."""

import json
import re

import pytest
from vector_samples import save, spoil, verdict, verify

pytestmark = pytest.mark.patient

RSP = "ml-dsa/ML-DSA-44/PQCsignKAT_2560.rsp"
KEYGEN = "ml-dsa/acvp/ML-DSA-keyGen-FIPS204"
SIGGEN = "ml-dsa/acvp/ML-DSA-sigGen-FIPS204"
SIGVER = "ml-dsa/acvp/ML-DSA-sigVer-FIPS204/internalProjection.json"
#: What the first seed draws.
XI = "7C9935A0B07694AA0C6D10E4DB6B1ADD2FD81A25CCB148032DCD739936737F2D"
RND = "8626ED79D451140800E03B59B956F8210E556067407D13DC90FA9E8B872BFB8F"


@pytest.fixture
def rsp(vectors):
    return (vectors / RSP).read_text()


@pytest.fixture
def record(rsp):
    """The first of the file, with its coins, and its signature apart from the message."""
    values = dict(re.findall(r"(\w+) = (\w+)", rsp[: rsp.index("count = 1")]))
    return values | {"xi": XI, "rnd": RND, "sig": values["sm"].removesuffix(values["msg"])}


@pytest.fixture
def sigver(vectors):
    return json.loads((vectors / SIGVER).read_text())


@pytest.fixture
def siggen(vectors):
    """The prompt and its results as one projection."""
    prompt = json.loads((vectors / SIGGEN / "prompt.json").read_text())
    results = json.loads((vectors / SIGGEN / "expectedResults.json").read_text())
    for test, result in zip(cases_of(prompt), cases_of(results), strict=True):
        test |= result
    return prompt


@pytest.fixture
def check(pqbench):
    def run(content, code=0):
        text = content if isinstance(content, str) else json.dumps(content)
        done = verify(pqbench, save(pqbench, "file", text), code=code)
        return done.stderr if code == 2 else done.stdout

    return run


def cases_of(document):
    return [test for group in document["testGroups"] for test in group["tests"]]


def lines(record, names):
    return "".join(f"{name} = {record[name]}\n" for name in names.split())


def without(text, *names):
    return "".join(line for line in text.splitlines(True) if line.split(" ")[0] not in names)


def test_the_reference_passes_all_the_files_and_uses_every_field(pqbench, vectors):
    report = verdict(pqbench, vectors / "ml-dsa")
    assert (report["cases"], report["passed"], report["decided_on_host"]) == (198, 198, 0)
    assert report["not_read"] == []
    assert not any(row["unused_fields"] or row["unknown_fields"] for row in report["files"])
    operations = {",".join(row["operations"]) for row in report["files"]}
    assert operations == {"keygen,sign,verify", "keygen", "sign", "sign,verify", "verify"}


def test_every_variant_passes_all_the_files(pqbench, backend, vectors):
    done = pqbench.run(f"verify --backend {backend}", vectors / "ml-dsa")
    assert f"198 of 198 cases passed on the {backend}" in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("path", ["latency", "throughput", "sliced"])
def test_every_path_passes_all_the_files(pqbench, backend, vectors, path):
    words = f"verify --backend {backend} --keys distinct --path {path}"
    assert "198 of 198 cases passed" in pqbench.run(words, vectors / "ml-dsa").stdout


@pytest.mark.parametrize("name", ["seed", "msg", "pk", "sk", "sm"])
def test_one_wrong_digit_fails_its_record_alone(check, rsp, name):
    output = check(spoil(rsp, name), code=1)
    assert "count = 2: " in output
    assert "2 of 3 cases passed" in output


@pytest.mark.parametrize(
    ("names", "operations"),
    [
        ("pk msg sig", "verify"),
        ("pk sm", "verify"),
        ("sk rnd msg sig", "sign"),
        ("xi pk sk", "keygen"),
        ("seed sk", "keygen"),
        ("xi rnd sm", "sign,verify"),
        ("seed xi rnd pk sk msg sig sm", "keygen,sign,verify"),
    ],
)
def test_a_record_tests_what_its_fields_allow(check, record, names, operations):
    output = check(lines(record, names))
    assert re.search(rf"file +{operations} +ml-dsa-44 ", output)
    assert "unused" not in output
    answer = names.split()[-1]
    assert "0 of 1 cases passed" in check(spoil(lines(record, names), answer), code=1)


def test_a_key_with_no_coins_to_sign_with_is_listed_as_unused(check, record):
    assert "unused fields: sk\n" in check(lines(record, "pk sk msg sig"))


def test_a_file_that_was_signed_deterministically_is_recognised(pqbench, check, record):
    """Its signature comes from the dump of a case that asks for one."""
    asks = lines(record, "sk msg sig") + "deterministic = true\n"
    verify(pqbench, save(pqbench, "asks", asks), code=1, options="--dump dump")
    signature = next(pqbench.folder.glob("dump/*/actual*signature*")).read_bytes().hex()
    assert signature.startswith("237c7b8820733d2c")
    output = check(lines(record | {"sm": signature + record["msg"]}, "seed msg pk sk sm"))
    assert "the key's seed (32 bytes), and signing was deterministic" in output


def test_a_file_of_another_version_is_told_which_operations_fit(check, rsp):
    output = check(re.sub(r"seed = \w+", "seed = " + "00" * 48, rsp), code=1)
    assert (
        "its keygen fits none; its sign fits none; its verify fits ml-dsa-44 (FIPS 204)" in output
    )


def test_signatures_of_differing_lengths_are_another_schemes_and_not_damage(check):
    values = [{"msg": "00", "pk": "01" * 897, "sig": "02" * size} for size in (650, 655)]
    text = "".join(lines(record, "msg pk sig") for record in values)
    assert "it is for another scheme" in check(text, code=2)


def test_round_3_dilithium_is_another_scheme(check, rsp):
    """Its secret key is 32 bytes shorter."""
    assert "it is for another scheme" in check(re.sub(r"sk = \w{64}", "sk = ", rsp), code=2)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.rstrip()[:-2], "file:28: sm has 2518 bytes, and ml-dsa-44 takes 2519"),
        (
            lambda text: text[: text.rindex("smlen")],
            "file:21: the record is truncated: it has no sm",
        ),
        (
            lambda text: text[: text.rindex("sm = ") + 5],
            "file:28: sm is empty: the record is trunc",
        ),
        (lambda text: text.replace("pk = DC", "pk = "), "file:16: pk has 1312 bytes, but 1311"),
        (lambda text: text.replace("sm = ", "signed = "), "file:10: unknown key 'signed'"),
        (lambda text: without(text, "seed", "pk"), "count = 0 has too few fields"),
        (lambda text: re.sub(r"(pk|sk|smlen|sm) = \w+", r"\1 =", text), "a request (.req) file"),
        (lambda text: "hashAlg = MD5\n" + text, "file:1: hashAlg is 'MD5', not one of none, SHA2"),
        (lambda text: "preHash = preHash\n" + text, "it has no hashAlg"),
    ],
)
def test_a_damaged_file_is_refused_with_the_place_and_cause(check, rsp, change, message):
    assert message in check(change(rsp), code=2)


def test_a_damaged_file_in_a_folder_stops_the_run(pqbench, rsp):
    save(pqbench, "good.rsp", rsp)
    save(pqbench, "cut.txt", rsp[:-100])
    assert "./cut.txt:28: " in verify(pqbench, ".", code=2).stderr


def test_each_interface_of_signing_can_fail(check, siggen):
    for group in siggen["testGroups"]:
        test = group["tests"][0]
        name = "mu" if "mu" in test else "message"
        test[name] = "5A5A" + test[name][4:]
    assert "24 of 48 cases passed" in check(siggen, code=1)


def test_each_verdict_can_fail(check, sigver):
    for test in cases_of(sigver):
        test["testPassed"] = not test["testPassed"]
    assert "0 of 60 cases passed" in check(sigver, code=1)


def test_a_prompt_for_verifying_is_joined_to_its_results(pqbench, sigver):
    tests = [{"tcId": t["tcId"], "testPassed": t.pop("testPassed")} for t in cases_of(sigver)]
    pqbench.write("prompt.json", sigver)
    pqbench.write("expectedResults.json", {"vsId": 42, "testGroups": [{"tests": tests}]})
    assert "60 of 60 cases passed" in verify(pqbench, "prompt.json").stdout


@pytest.mark.parametrize("name", ["pk", "signature"])
@pytest.mark.parametrize("resize", [lambda x: x + "00", lambda x: x[:-2], lambda x: ""])
def test_a_wrong_length_is_a_refusal(check, sigver, name, resize):
    for test in cases_of(sigver):
        test[name] = resize(test[name])
    output = check(sigver, code=1)
    assert (
        "48 of 60 cases passed on the cpu back end; 60 of them were decided on the host" in output
    )


def test_a_context_of_256_bytes_must_be_refused_by_the_implementation(check, record):
    long = record | {"ctx": "00" * 256, "result": "invalid"}
    assert re.search(r"file +verify ", check(lines(long, "pk msg ctx sig result")))
    assert re.search(r"file +sign ", check(lines(long, "sk msg ctx result")))
    assert "sign_status is wrong" in check(lines(long | {"ctx": ""}, "sk msg ctx result"), code=1)
    assert "context has 256 bytes" in check(lines(long, "pk msg ctx sig"), code=1)


def test_acvps_members_may_be_lines_of_text(check, siggen):
    text = "mode = sigGen\n"
    for group in siggen["testGroups"]:
        settings = {"preHash": "none", "externalMu": False} | group
        text += lines(settings, "parameterSet signatureInterface preHash externalMu deterministic")
        text += "".join(lines(test, " ".join(test)) + "\n" for test in group["tests"])
    assert "48 of 48 cases passed" in check(text)


def test_a_group_that_names_no_interface_is_internal(check, siggen):
    groups = [g for g in siggen["testGroups"] if g.pop("signatureInterface") == "internal"]
    assert "24 of 24 cases passed" in check(siggen | {"testGroups": groups})


@pytest.mark.parametrize("name", ["sk", "message", "mu", "rnd", "hashAlg"])
def test_a_case_that_lacks_a_field_is_damage(check, siggen, name):
    test = next(test for test in cases_of(siggen) if name in test)
    del test[name]
    assert f'tcId {test["tcId"]} has no "{name}"' in check(siggen, code=2)


def test_a_message_may_be_longer_than_any_other_value(check, sigver):
    refused = [test for test in cases_of(sigver) if not test["testPassed"]]
    refused[0]["message"] = "00" * 2**20
    refused[1]["message"] = "00" * (2**20 + 1)
    assert "59 of 59 cases passed on the cpu back end; 1 more could not be" in check(sigver)


def test_a_selection_says_what_it_left_out(pqbench, vectors):
    done = verify(pqbench, vectors / KEYGEN, vectors / "saber", options="--scheme ml-dsa-65")
    assert "25 of 25 cases passed on the cpu back end; 80 more were not run" in done.stdout


def test_a_file_keeps_its_own_messages(pqbench, vectors):
    plain = pqbench.run("verify --backend cpu", vectors / RSP)
    given = pqbench.run("verify --backend cpu --message-bytes 1,2", vectors / RSP)
    assert given.stdout == plain.stdout
    assert "--message-bytes does not apply to files" in given.stderr
