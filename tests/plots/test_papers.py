"""The papers' tables hold the right row's number, in the paper's unit and by its formula."""

import csv
import io

import pytest
from pqbench_plots.papers import PAPERS, exhibits
from pqbench_plots.papers.published import Published, published_tables
from pqbench_plots.scales import RATE
from pqbench_plots.table import DASH, TIMES, Number

from . import ROOT
from .made_up import cpu_row, row, stages

KYBER = {"scheme": "kyber-1024", "batch": 17408}
SABER = {"scheme": "saber", "method": "dp2a", "scope": "host", "batch": 768}
BEFORE = {"method": "butterfly", "matvec": "kybermat-2", "batch": 1}


@pytest.fixture
def exhibit(write):
    def make(name, rows):
        return next(each for each in exhibits(write("r.json", rows)) if each.name == name)

    return make


def line(exhibit, source="Measured: Made-up GPU", **labels):
    lines = csv.DictReader(io.StringIO(exhibit.design.csv))
    wanted = {"Source": source, **labels}.items()
    (found,) = (line for line in lines if wanted <= line.items())
    return found


def test_each_paper_has_its_preset():
    assert set(PAPERS) <= {path.stem for path in (ROOT / "configs").glob("*.json")}


def test_convkyber_exchanges_keys_by_keygen_and_dec_and_decapsulates_by_enc_and_dec(exhibit):
    rates = {"pke-keygen": 3e6, "pke-enc": 2e6, "pke-dec": 6e6}
    rows = [row(rate, op=op, **KYBER) for op, rate in rates.items()]
    assert line(exhibit("convkyber-table8", rows), Method="3-phase", Batch="17,408")["KX"] == "2000"
    table9 = line(exhibit("convkyber-table9", rows), Batch="17,408")
    assert (table9["Inner scheme: Enc + Dec"], table9["Whole KEM: decaps"]) == ("1500", "")


def test_dpcrypto_exchanges_keys_by_encaps_and_decaps(exhibit):
    rows = [row(300, op="encaps", **SABER), row(600, op="decaps", **SABER)]
    rows.append(row(100, op="encaps", **SABER | {"method": "schoolbook"}))
    found = line(exhibit("dpcrypto-table6", rows), K="768")
    assert (found["KX: dp2a"], found["encaps: speed-up"]) == ("200", "3")


def test_tensorcrypto_times_a_matrix_product_by_the_column(exhibit):
    axes = {"op": "matmul", "method": "tensortru", "keys": "shared", "batch": 1}
    table = exhibit("tensorcrypto-table9", [row(1e6 / 128, scheme="frodo-ii-client", **axes)])
    assert line(table, Scheme="frodo-ii-client")["One product: tensortru"] == "0.25"
    published = line(table, "Published: RTX 3080", Scheme="frodo-ii-client")
    assert published["One product: tensortru"] == "0.14"


OLD_STAGES = stages(copy_in=5, hash_key=10, sample_matrix=30, product_key=40, pack=10, copy_out=5)
STAGES = [
    {"name": "stage", "kind": kind, "median_ns": ns}
    for kind, ns in {"copy": 10, "hash": 10, "sample": 30, "product": 40, "other": 10}.items()
]


@pytest.mark.parametrize("times", [STAGES, OLD_STAGES], ids=["with kinds", "without"])
def test_stages_are_summed_by_kind(exhibit, times):
    table = exhibit("dpcrypto-table8", [row(stages=times, median_ns=100, **SABER)])
    shares = line(table, Scheme="saber", Operation="encaps", Method="dp2a")
    assert list(shares.values())[-6:] == ["10", "30", "40", "10", "10", "0"]


FRODO = {"scheme": "efrodokem-976-shake", "method": "dp2a", "batch": 768}
FRODO_ROWS = [
    row(scope="host", slices=4, stages=stages(copy_in=100, hash_key=900, copy_out=100), **FRODO),
    row(median_ns=800, stages=stages(hash_key=250, product_matrix=580, product_key=20), **FRODO),
    row(op="matmul", keys="shared", median_ns=80, **FRODO),
]


def test_frodos_breakdown_is_of_one_slice_and_counts_its_matrix_as_sampling(exhibit):
    table = exhibit("dpcrypto-table8", FRODO_ROWS)
    shares = line(table, Scheme=FRODO["scheme"], Operation="encaps", Method="dp2a")
    assert list(shares.items())[-7:] == [
        ("µs", "1"),
        ("Percent: copies", "20"),
        ("Percent: sampling", "50"),
        ("Percent: products", "10"),
        ("Percent: hashing", "25"),
        ("Percent: other", "0"),
        ("Percent: overlap", "-5"),
    ]


@pytest.mark.parametrize("missing", range(len(FRODO_ROWS)))
def test_frodos_breakdown_needs_all_three_of_its_rows(exhibit, missing):
    table = exhibit("dpcrypto-table8", FRODO_ROWS[:missing] + FRODO_ROWS[missing + 1 :])
    shares = line(table, Scheme=FRODO["scheme"], Operation="encaps", Method="dp2a")
    assert set(list(shares.values())[-7:]) == {""}


def test_a_time_on_chip_is_the_chains_share_for_one_operation(exhibit):
    chain = {"scheme": "kyber-1024", "op": "ntt-chain", "batch": 131_072}
    rows = [row(1e9 / 64, **chain), row(1e9 / 160, method="3-phase-wmma", **chain)]
    polyvec = line(exhibit("convkyber-table6", rows), Method="3-phase", Limbs="schoolbook")
    assert (polyvec["ns"], polyvec["ns on chip"]) == ("", "4")
    registers = line(exhibit("convkyber-registers", rows), Transform="on chip")
    assert list(registers.values())[2:] == ["2.5", "1", "2.5"]

    axes = {"op": "matvec-chain", "matvec": "kybermat-2t", "keys": "shared", "batch": 32_768}
    table = exhibit("kybermat-table4", [row(1e9 / 96, scheme="kyber-768", **axes)])
    title = "ns on chip, shared matrix: kyber-768"
    assert line(table, Structure="kybermat-2t", **{title: "3"})["kyber-768: ns in a batch"] == ""


def test_figure_18_shows_the_launch_shapes_at_one_batch(exhibit):
    axes = {"scheme": "kyber-512", "op": "pke-dec", "grid_requested": "1sm"}
    rates = {8704: 1e6, 34_816: 2e6}
    rows = [row(rate, batch=n, block_requested="128", **axes) for n, rate in rates.items()]
    points = csv.DictReader(exhibit("convkyber-figure18", rows).design.chart.csv().splitlines())
    ours = [x for x in points if x["series"] == "Kyber-512" and x["y_axis"] == RATE.title]
    assert [(x["panel"], x["x"], float(x["y"])) for x in ours] == [
        ("Dec", "1sm 128 8,704", 1e6),
        ("Dec, batch 34,816", "1sm 128", 2e6),
    ]


def test_dpcryptos_saber_numbers_stand_under_its_own_algorithm(exhibit):
    published = line(exhibit("dpcrypto-table5", []), "Published: RTX 3080", K="512")
    assert (published["matvec: dp2a-packed"], published["matvec: dp2a"]) == ("1931", "")
    assert published["matvec: dp2a-packed / schoolbook"] == "1.64"


def test_a_run_from_before_a_kernel_existed_is_drawn_with_a_note(exhibit):
    table = exhibit("kybermat-table1", [row(scheme="kyber-512", op="pke-dec", **BEFORE)])
    assert table.can_be_drawn
    assert "lacks 29 configurations, which --config kybermat measures" in table.caption


@pytest.mark.parametrize(
    "difference",
    [
        {"status": "incorrect", "ops_per_s": 1e6, "median_ns": 1e6},
        {"implementation": "plug-in"},
        {"scheme": "ml-kem-1024"},
        {"precision": "fp16"},
        {"split": "karatsuba"},
        {"keys": "shared"},
        {"scope": "host"},
        {"grid_requested": "1sm"},
        {"batch": 17409},
    ],
    ids=lambda difference: next(iter(difference)),
)
def test_no_other_row_stands_in_for_the_one_wanted(exhibit, difference):
    wanted = KYBER | {"op": "pke-enc"}
    flags = "--op pke-enc --method 3-phase --batch 17408"
    right = exhibit("convkyber-table8", [row(**wanted)])
    assert right.can_be_drawn
    assert not any(lack.endswith(flags) for lack in right.lacking)
    wrong = exhibit("convkyber-table8", [row(**wanted | difference)])
    assert not wrong.can_be_drawn
    assert any(lack.endswith(flags) for lack in wrong.lacking)


def test_our_cpu_line_is_the_portable_reference(exhibit):
    table = exhibit("dpcrypto-table6", [cpu_row(50, scheme="saber", batch=768)])
    assert line(table, "Measured: portable reference, 8 threads")["On a CPU: encaps"] == "50"
    assert line(table, "Published: Core i9-10900K, AVX2, one core")["On a CPU: encaps"] == "52835"
    assert not table.can_be_drawn


def test_a_caption_owns_up_to_gaps_throttling_a_warm_cache_and_disputed_numbers(exhibit):
    table = exhibit("convkyber-table8", [row(op="pke-enc", throttled=True, warm=True, **KYBER)])
    for words in ("lacks 17 configurations", "1 throttled", "L2 warm", "† As"):
        assert words in table.caption


def test_every_published_number_is_shown(write, monkeypatch):
    shown: set[int] = set()
    read = Published.read

    def read_and_note(*args, **axes) -> Number:
        number = read(*args, **axes)
        shown.add(id(number))
        return number

    monkeypatch.setattr(Published, "read", read_and_note)
    exhibits(write("r.json", []))
    sources = (source for table in published_tables().values() for source in table.values())
    assert [
        fact for source in sources for fact in source.facts if id(fact.number) not in shown
    ] == []


@pytest.mark.parametrize(("share", "is_marked"), [(0.79, False), (0.98, True), (1.02, True)])
def test_a_number_that_memory_sets_is_marked(exhibit, share, is_marked):
    axes = {"scheme": "kyber-1024", "op": "polyvec-ntt", "batch": 262_144}
    table = exhibit(
        "convkyber-table6", [row(1e6, bound="memory", limit_ops_per_s=1e6 / share, **axes)]
    )
    assert ("memory's peak" in table.caption) == is_marked
    assert ("memory-bound" in table.design.csv) == is_marked


def test_a_speed_up_names_its_pair_and_keeps_its_released_name_in_the_csv(exhibit):
    design = exhibit("dpcrypto-table5", []).design
    assert "matvec: dp2a / schoolbook" in [c.full_title for c in design.tables[0].columns]
    assert "matvec: speed-up" in design.csv.splitlines()[0].split(",")


def test_a_dash_is_a_missing_row_and_what_a_paper_does_not_give_is_blank(exhibit):
    measured, published, *_ = exhibit("dpcrypto-table5", []).design.tables[0].sections
    assert set(map(str, measured.lines[0][1:])) == {DASH}
    assert list(map(str, published.lines[0][:7])) == [
        "64",
        "500",
        "530",
        f"1.06{TIMES}",
        "",
        "",
        "",
    ]
