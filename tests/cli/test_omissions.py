"""A plug-in or a value that selects nothing gets a notice with the cause."""

import pytest
from conftest import BUILD, ROOT

PLUGINS = BUILD / "lib/test-plugins"
PLAN = "sweep --dry-run --backend cuda"


def notices(program, words, code=0):
    lines = program.run(words, code=code).stderr.splitlines()
    return [line.removeprefix("pqbench: ") for line in lines if "nothing was run" not in line]


@pytest.mark.parametrize("command", ["sweep -o -", "sweep --dry-run", "list", "verify"])
def test_a_gpu_plugin_on_the_emulator_is_named(faulty, emulator, command):
    words = f"{command} --backend emulator --plugin {PLUGINS}/device.so --scheme toy --method good"
    assert "the plug-in gpu is left out: it needs --backend cuda" in notices(faulty, words)


@pytest.mark.parametrize("command", [PLAN, "list", "profile"])
def test_a_plugin_that_lacks_the_method_is_named(faulty, command):
    words = f"{command} --plugin {PLUGINS}/unchecked.so --scheme mlkem768 --method 3-phase"
    # Profile refuses three operations, whether or not there is a GPU.
    found = notices(faulty, words, code=2 if command == "profile" else 0)
    assert "the plug-in unchecked is left out: it needs --method admits or conceals" in found


@pytest.mark.parametrize(
    ("axes", "cause"),
    [
        ("--scheme saber", "--scheme ml-kem-768"),
        ("--scheme saber --op keygen", "--op encaps and --scheme ml-kem-768"),
        ("--implementation pqbench", "--implementation unchecked"),
    ],
)
def test_a_plugin_that_other_axes_rule_out_is_named(faulty, axes, cause):
    found = notices(faulty, f"{PLAN} --plugin {PLUGINS}/unchecked.so {axes}")
    assert found == [f"the plug-in unchecked is left out: it needs {cause}"]


def test_a_plugin_is_named_when_nothing_at_all_is_selected(faulty):
    words = f"sweep --backend cpu --plugin {PLUGINS}/device.so --implementation gpu"
    assert notices(faulty, words, code=2)[0].endswith("gpu is left out: it needs --backend cuda")


def test_a_plugin_that_runs_only_in_part_is_named(faulty):
    words = f"sweep --dry-run --backend cpu --plugin {PLUGINS}/unruly.so --scheme"
    assert notices(faulty, f"{words} toy") == []
    assert notices(faulty, f"{words} *toy") == [
        "the plug-in unruly has GPU code that is left out: it needs --backend cuda"
    ]


@pytest.mark.parametrize(
    ("words", "start"),
    [
        (
            "--scheme saber --method dp2a,3-phase",
            "--method 3-phase selects nothing: it needs --sch",
        ),
        (
            "--scheme saber,kyber-* --method dp2a",
            "--scheme kyber-* selects nothing: it needs --met",
        ),
        ("--scheme saber --op encaps,ntt", "--op ntt selects nothing: it needs --scheme"),
        ("--scheme saber --reduction k2red", "--reduction k2red selects nothing: it needs"),
        ("--op keygen --keys shared", "--keys shared selects nothing: it needs --op"),
        (
            "--scheme efrodokem-976-shake --method dp2a,dp2a-two-pass",
            "--method dp2a-two-pass selects nothing: it needs --op matmul",
        ),
        (
            "--scheme saber --method reference,dp2a",
            "--method reference selects nothing: it needs --backend cpu",
        ),
        ("--backend cpu --scope host", "--scope host selects nothing: it needs --backend cuda"),
        ("--backend cpu --grid 2sm", "--grid has no effect"),
        ("--backend cpu --op ntt --slices 4", "--slices has no effect"),
        ("--config quick --scheme saber", "1 of the config's 2 sweeps selects nothing"),
    ],
)
def test_a_value_that_selects_nothing_is_named(pqbench, words, start):
    (notice,) = notices(pqbench, f"{PLAN} {words}")
    assert notice.startswith(start)


def test_list_names_the_axes_that_it_cannot_show(pqbench):
    (notice,) = notices(pqbench, "list --scheme saber --grid 4")
    assert notice.startswith("--grid has no effect on list")


def test_a_configs_value_is_named_with_its_place_unless_some_sweep_uses_it(pqbench):
    sweeps = [{"method": "dp2a"}, {"method": ["butterfly", "reference"]}]
    pqbench.write("c.json", {"scheme": ["saber", "kyber-512"], "sweeps": sweeps})
    assert notices(pqbench, f"{PLAN} --config c.json") == [
        "c.json, sweep 2: method reference selects nothing: it needs --backend cpu"
    ]
    assert notices(pqbench, f"{PLAN} --config c.json --method dp2a,butterfly") == []


def test_a_flood_of_notices_is_counted(pqbench):
    pqbench.write("c.json", {"scheme": "saber", "sweeps": [{"op": ["encaps", "ntt"]}] * 25})
    found = notices(pqbench, f"{PLAN} --config c.json")
    assert found[10:] == ["and 15 more select nothing"]


def test_what_takes_effect_gets_no_notice(pqbench):
    assert notices(pqbench, f"{PLAN} --scheme saber,kyber-* --reduction k2red --split *") == []
    for preset in (ROOT / "configs").glob("*.json"):
        assert notices(pqbench, f"sweep --dry-run --backend cuda --config {preset.stem}") == []


def test_a_plugin_that_no_vector_file_tests_is_named(faulty, vectors):
    words = (
        f"verify {vectors}/ml-kem/acvp --backend cpu --plugin {PLUGINS}/unruly.so --op encaps,inc*"
    )
    assert "the plug-in unruly is left out: these files have no case for it" in notices(
        faulty, words
    )
