"""Axes, config files and presets choose what a user would expect."""

import json

import pytest
from conftest import ROOT, machine


def planned(pqbench, words, backend="cuda"):
    header, *lines = pqbench.run(f"sweep --dry-run --backend {backend} {words}").stdout.splitlines()
    return [dict(zip(header.split(), line.split(), strict=True)) for line in lines]


def values(rows, *axes):
    return sorted({tuple(row[axis] for axis in axes) if axes[1:] else row[axes[0]] for row in rows})


def write_config(pqbench, text):
    (pqbench.folder / "c.json").write_text(text)


def test_omitted_axes_give_the_kem_operations_by_each_methods_default(pqbench):
    rows = planned(pqbench, "--scheme ML_KEM_768")
    assert values(rows, "op") == ["decaps", "encaps", "keygen"]
    assert {"3-phase", "butterfly"} <= set(values(rows, "method"))
    assert len(rows) == len(values(rows, "op", "method"))
    assert values(rows, "keys", "scope") == [("-", "device"), ("distinct", "device")]
    assert list(pqbench.folder.iterdir()) == []


def test_a_default_yields_where_it_would_match_nothing(pqbench):
    rows = planned(pqbench, "--scheme kyber-512 --method butterfly --precision int8")
    assert values(rows, "precision") == ["int8"]
    assert "ntt" in values(rows, "op")


def test_a_method_brings_in_no_operation_that_has_no_method(pqbench):
    assert values(planned(pqbench, "--method dp2a"), "method") == ["dp2a"]
    assert values(planned(pqbench, "--method dp2a-two-pass"), "op") == ["matmul"]


def test_an_axis_that_does_not_apply_neither_filters_nor_multiplies(pqbench):
    words = "--scheme kyber-512 --op keygen,encaps --keys distinct,shared --grid 1,2"
    assert [row["op"] for row in planned(pqbench, words, "cpu")] == ["keygen", "encaps", "encaps"]


def test_a_variant_that_an_axis_does_not_apply_to_is_not_brought_in_by_it(pqbench):
    words = "--scheme kyber-512 --op ntt --method 3-phase --split karatsuba"
    assert values(planned(pqbench, words), "precision", "split") == [("int16", "karatsuba")]


def test_amounts_multiply_without_repeats(pqbench):
    words = "--scheme kyber-512 --op ntt --method butterfly --batch 1:16:x4,4 --grid 2sm,auto"
    assert [(row["batch"], row["grid_requested"]) for row in planned(pqbench, words)] == [
        (batch, grid) for batch in ("1", "4", "16") for grid in ("2sm", "auto")
    ]


ONE_KERNEL = "--scheme kyber-512 --op ntt --method butterfly"


@pytest.mark.parametrize(
    ("words", "batches"),
    [
        ("1k,64K,1M,1e6,2^15", [1024, 65536, 1048576, 1000000, 32768]),
        ("1k:2^12:x2", [1024, 2048, 4096]),
        ("1,64", [1, 64]),
        ("128,256", [128, 256]),
        ("1,128,256,512,1024", [1, 128, 256, 512, 1024]),
        ("64,512", [64, 512]),
        ("100,200", [100, 200]),
        ("32 --batch 768", [32, 768]),
        ("5 --block 32,768", [5, 5]),
    ],
)
def test_numbers_and_honest_lists_are_read(pqbench, words, batches):
    rows = planned(pqbench, f"{ONE_KERNEL} --batch {words}")
    assert [int(row["batch"]) for row in rows] == batches


def test_a_config_takes_the_same_numbers_and_its_lists_are_never_ambiguous(pqbench):
    write_config(pqbench, '{"batch": [32,768,"1k",1e6,"16, 384"], "pool": "1k", "seed": "2^40"}')
    rows = planned(pqbench, f"{ONE_KERNEL} --config c.json")
    assert [int(row["batch"]) for row in rows] == [32, 768, 1024, 1000000, 16, 384]


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("--batch 1,024", "',', but a comma separates values. Write 1024"),
        ("--batch 1,048,576", "Write 1048576"),
        ("--batch 100,000", "Write 100000"),
        ("--batch 65,536", "Write 65536, or for several values put a space"),
        ("--batch 1,64,262,144", "Write 262144"),
        ("--batch 64:16,384:x4", "Write 16384"),
        ("--block 1,024", "Write 1024"),
        ("--batch 1_024", "'_'"),
        ("--batch 1.000", "'.'"),
        ("--seed 12,345", "','"),
    ],
)
def test_a_thousands_separator_is_refused_by_name(pqbench, words, advice):
    message = pqbench.run(f"sweep --dry-run {words}", code=2).stderr
    assert "thousands separator" in message
    assert advice in message


def test_no_axis_means_quick_and_full_means_everything(pqbench):
    assert planned(pqbench, "") == planned(pqbench, "--config quick")
    ops = ["decaps", "encaps", "intt", "keygen", "ntt", "sign", "verify"]
    assert values(planned(pqbench, ""), "op") == ops
    everything = json.loads(pqbench.run("list --json --backend cuda").stdout)
    assert len(planned(pqbench, "--config full")) == len(everything)


@pytest.mark.parametrize("preset", sorted((ROOT / "configs").glob("*.json")), ids=lambda p: p.stem)
def test_each_preset_is_its_file(pqbench, preset):
    write_config(pqbench, preset.read_text())
    assert planned(pqbench, f"--config {preset.stem}") == planned(pqbench, "--config c.json")


def test_flags_override_a_config_and_its_sweeps_inherit(pqbench):
    write_config(
        pqbench,
        """\ufeff// A comment
        {"scheme": "kyber-512", "batch": [2.0, "4:8:4"], "min_samples": 3, "seed": 9,
         "sweeps": [{"op": "ntt"}, {"op": ["intt"], "batch": 5}]}""",
    )
    assert values(planned(pqbench, "--config c.json", "cpu"), "op", "batch") == [
        ("intt", "5"),
        *(("ntt", batch) for batch in "248"),
    ]
    document = pqbench.sweep("--backend cpu --config c.json --batch 1 --min-time 0 --max-noise 1e9")
    assert document["run"]["seed"] == 9
    assert values(document["results"], "batch", "samples") == [(1, 3)]


def test_an_include_brings_its_sweeps_with_their_own_axes(pqbench):
    (pqbench.folder / "sub").mkdir()
    common = {"scheme": "kyber-512", "op": "ntt", "batch": 1}
    pqbench.write("sub/common.json", common | {"seed": 1, "min-samples": 2, "min-time": 0})
    sweeps = [{"batch": [1, 2]}, {"op": "intt"}]
    pqbench.write("sub/a.json", common | {"include": "common.json", "sweeps": sweeps})
    own = {"scheme": "saber", "batch": 3, "sweeps": {"op": "matvec", "keys": "distinct"}}
    includes = ["sub/a.json", "sub/common.json"]
    pqbench.write("c.json", {"seed": 2, "include": includes, "max-noise": 1e9} | own)
    document = pqbench.sweep("--backend cpu --config c.json")
    assert [(row["scheme"], row["op"], row["batch"]) for row in document["results"]] == [
        ("kyber-512", "ntt", 1),
        ("kyber-512", "ntt", 2),
        ("kyber-512", "intt", 1),
        ("saber", "matvec", 3),
    ]
    assert (document["run"]["seed"], values(document["results"], "samples")) == (2, [2])


def test_a_config_of_includes_alone_adds_nothing(pqbench):
    pqbench.write("c.json", {"include": ["quick", "Quick"], "timeout": 1})
    assert planned(pqbench, "--config c.json") == planned(pqbench, "--config quick")


def test_includes_go_eight_deep(pqbench):
    pqbench.write("0.json", {"scheme": "saber", "op": "keygen"})
    for depth in range(1, 10):
        pqbench.write(f"{depth}.json", {"include": [f"{depth - 1}.json"] * 50})
    assert planned(pqbench, "--config 8.json") == planned(pqbench, "--config 0.json")
    assert "1.json:1: includes are nested" in pqbench.run("sweep --config 9.json", code=2).stderr


def test_a_sweep_on_the_cpu_joins_a_run_of_the_kernels(pqbench, backend):
    sweeps = [{"method": "butterfly"}, {"backend": "cpu"}]
    config = {"scheme": "kyber-512", "op": "ntt", "batch": 5, "block": 128, "sweeps": sweeps}
    pqbench.write("c.json", config | {"backend": backend, "timeout": 0.01})
    document = json.loads(pqbench.run("sweep --config c.json -o -").stdout)
    kernel, reference = document["results"]
    assert (kernel["backend"], kernel["block"]) == (backend, 128)
    assert (reference["backend"], reference["method"]) == ("cpu", "reference")
    assert reference["ops_per_s"] > 0
    assert (document["device"]["sm_count"] is None) == (backend == "emulator")

    again = pqbench.run(reference["command"].removeprefix("pqbench ") + " -o -").stdout
    assert values(json.loads(again)["results"], "command") == [reference["command"]]
    assert values(planned(pqbench, "--config c.json", backend), "backend") == [backend]
    assert len(planned(pqbench, "--config c.json", "cpu")) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"shceme": "kyber-512"}', "c.json:2: unknown key 'shceme'; did you mean scheme?"),
        ('{\n\n"op": "encapz"}', "c.json:3: unknown op 'encapz'; did you mean encaps?"),
        ('{"batch": []}', "must be a value or a list"),
        ('{"batch": null}', "must be a value or a list"),
        ('{"batch": 1.5}', "not a whole number"),
        ('{"batch": 1, "batch": 2}', "given twice"),
        ('{"sweeps": [{"seed": 1}]}', "top level"),
        ('{"sweeps": []}', "is empty"),
        ('{"op": "ntt", "sweeps": [\n{"op": "ntt"},\n{"op":\n"nt"}]}', "c.json:3: unknown op"),
        ('{"sweeps": [{},\n7]}', "c.json:2: a config, and each"),
        ('{"sweeps": [{"backend": "cuda"}]}', "can only be cpu"),
        ('{"include": []}', "is empty"),
        ('{"include": ["quick",\n3]}', 'c.json:2: "include" takes'),
        ('{\n"include": "quik"}', "c.json:2: unknown preset 'quik'; did you mean quick?"),
        ('{"include": "absent.json"}', "c.json:1: cannot read absent.json"),
        ('{"include": "./c.json"}', "cycle"),
        ('{"batch": [1, 2,]}', "remove the trailing comma"),
        ('{"batch": 1,\n}', "remove the trailing comma"),
        ('{"batch": "1,024"}', "thousands separator ','"),
        ('{"batch": [1,024]}', "thousands separator ','"),
        ('{"batch": 65,536}', "thousands separator ','"),
        ("[]", "JSON object"),
        ('{"batch": 1', "c.json:1: not valid JSON"),
    ],
)
def test_a_bad_config_is_refused_with_the_place_and_cause(pqbench, text, message):
    write_config(pqbench, text)
    assert message in pqbench.run("sweep --config c.json", code=2).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("swep", "did you mean sweep?"),
        ("sweep --shceme x", "did you mean --scheme?"),
        ("sweep --scheme kyber-786", "did you mean kyber-768?"),
        ("sweep --config quik", "did you mean quick?"),
        ("sweep --backend GPU", "did you mean cuda?"),
        ("sweep --op keypair", "did you mean keygen?"),
        ("sweep --op enc", "did you mean encaps?"),
        ("sweep --scope gpu", "did you mean device?"),
        ("sweep --threads 128", "did you mean --block?"),
        ("sweep --op encaps,", "op: 'encaps,' has a trailing comma"),
        ("sweep --batch 1,2,", "batch: '1,2,' has a trailing comma"),
        ("sweep --batch 1,,2", "has a stray comma"),
        ("merge . -o run.json", "cannot read .: Is a directory"),
        ("sweep --shard 4/4", "counted from 0"),
        ("sweep --shard 1", "K/N"),
        ("sweep --backend cpu --resume -o -", "needs a result file"),
        ("sweep --backend cpu --resume", "-o names the file"),
        ("merge -o run.json", "required"),
        ("sweep --batch 0", "batch: '0' is not a whole number"),
        ("sweep --timeout nan", "timeout: 'nan'"),
        ("sweep --backend cpu --batch 1:99999 --scheme kyber-*", "over 100000 configurations"),
        ("sweep --backend cpu --method 3-phase", "no implementation on the cpu back end"),
        ("list --scheme kyber-512 --op check-keys", "no implementation"),
        ("", "Examples:"),
    ],
)
def test_bad_usage_is_exit_2_with_a_way_forward(pqbench, words, message):
    assert message in pqbench.run(words, code=2).stderr
    assert list(pqbench.folder.iterdir()) == []


@pytest.mark.parametrize("command", ["", "sweep", "verify", "merge", "list", "info", "plot"])
def test_help_has_examples(pqbench, command):
    assert "Example" in pqbench.run(f"{command} --help").stdout


def test_list_shows_the_gpu_kernels_on_any_machine(pqbench):
    rows = json.loads(pqbench.run("list --json --scheme mlkem768 --op encaps").stdout)
    assert {("cuda", "3-phase"), ("cuda", "butterfly"), ("cpu", "reference")} <= set(
        values(rows, "backend", "method")
    )


def test_only_the_default_back_end_falls_back(pqbench):
    if machine()["devices"]:
        pytest.skip("there is a GPU")
    words = "sweep --scheme kyber-512 --op ntt --batch 1 --timeout 0.01 -o -"
    done = pqbench.run(words)
    assert "no NVIDIA GPU" in done.stderr
    assert json.loads(done.stdout)["results"][0]["backend"] == "cpu"
    assert pqbench.run(f"{words} --backend cuda", code=3).stdout == ""


def test_help_keeps_each_example_on_its_line(pqbench):
    assert "\n  pqbench sweep    " in pqbench.run("--help").stdout
    assert " --ncu --ncu-option=--set=basic\n" in pqbench.run("profile --help").stdout
