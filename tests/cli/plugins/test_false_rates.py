"""A rate comes only from work that was done, inside the timed window."""

import pytest
from conftest import BUILD

ITEM_NS = 20  # What an item takes the plug-in `streams`.


def rows_of(faulty, plugin, words, code=0):
    library = BUILD / f"lib/test-plugins/{plugin}.so"
    backend = "cuda" if plugin == "streams" else "cpu"
    selection = f"--plugin {library} --implementation {plugin} --scheme toy"
    return faulty.rows(f"--backend {backend} {selection} {words}", code)


def require_no_rate(rows, reason):
    for row in rows:
        assert (row["status"], row["ops_per_s"], row["median_ns"]) == ("incorrect", None, None)
        assert reason in row["reason"]


@pytest.fixture(params=["shortcuts", "streams"])
def plugin(request):
    if request.param == "streams":
        request.getfixturevalue("cuda")
    return request.param


def test_the_poison_does_not_tell_the_answer(faulty, plugin):
    require_no_rate(rows_of(faulty, plugin, "--method flips", 1), "output is wrong at byte")


def test_one_skipped_byte_is_found_whatever_its_right_value(faulty):
    library = BUILD / "lib/test-plugins/shortcuts.so"
    words = f"verify --backend cpu --plugin {library} --method skips-a-byte --batch 1"
    for seed in range(8):
        assert "all left unwritten" in faulty.run(f"{words} --seed {seed}", code=1).stdout


@pytest.mark.parametrize("method", ["remembers", "copies-repeats"])
def test_skipping_inputs_that_were_seen_before_earns_no_rate(faulty, plugin, method):
    rows = rows_of(faulty, plugin, f"--method {method} --batch 16384", 1)
    require_no_rate(rows, "times as long on inputs that are new and all distinct")


def test_copying_the_pool_unseen_is_wrong_on_fresh_inputs(faulty):
    rows = rows_of(faulty, "shortcuts", "--method copies-blindly --batch 4096", 1)
    require_no_rate(rows, "on inputs that are new and all distinct, item")


def test_honest_work_keeps_its_rate(faulty):
    for row in rows_of(faulty, "shortcuts", "--method honest --batch 1,67,4096"):
        assert row["median_ns"] >= 2000 * row["batch"]


def test_stalls_that_meet_the_fresh_inputs_are_not_taken_for_skipped_work(faulty):
    (row,) = rows_of(faulty, "shortcuts", "--method stalls --batch 3")
    assert row["status"] == "ok"


@pytest.mark.parametrize("warm", ["", "--warm"])
@pytest.mark.parametrize("method", ["escapes", "only-forks", "only-joins"])
def test_work_outside_the_window_earns_no_rate(faulty, cuda, method, warm):
    rows = rows_of(faulty, "streams", f"--method {method} --batch 256,4096,65536 {warm}", 1)
    require_no_rate(rows, "stream")


@pytest.mark.parametrize("warm", ["", "--warm"])
def test_the_hosts_time_is_in_host_ns_alone(faulty, cuda, warm):
    methods = "in-order,slow-host,forks-and-joins"
    rows = rows_of(faulty, "streams", f"--method {methods} --batch 4096 {warm}")
    for row in rows:
        assert row["held"]
        assert row["median_ns"] == pytest.approx(4096 * ITEM_NS, rel=0.25)
        assert row["host_ns"] > (5e6 if row["method"] == "slow-host" else 4096 * ITEM_NS)


def test_a_plugin_that_waits_is_timed_with_its_host(faulty, cuda):
    methods = "waits-for-given,waits-for-own,waits-then-escapes,uses-no-kernel"
    rows = rows_of(faulty, "streams", f"--method {methods} --batch 4096,65536")
    assert len(rows) == 8
    for row in rows:
        assert (row["status"], row["held"]) == ("ok", False)
        assert row["batch"] * ITEM_NS < row["median_ns"] < 10e6
