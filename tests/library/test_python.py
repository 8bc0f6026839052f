"""pqbench.Kem and pqbench.Signature. On the emulator, `Foreign` takes the path of a GPU's array."""

import gc
import os
import re
import shutil
import subprocess
import sys
import threading
import time
import types
import weakref

import numpy as np
import pytest

from .c_library import BUILD, ROOT


class Foreign:
    """Another library's array, which offers only DLPack."""

    def __init__(self, array, place=(1, 0), offset=0):
        whole = np.zeros(array.nbytes + 512, np.uint8)
        start = -whole.ctypes.data % 256 + offset
        self.array = whole[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
        self.array[...] = array
        self.place = place

    def __dlpack_device__(self):
        return self.place

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)


def random_rows(*shape):
    return np.random.default_rng(1).integers(0, 256, shape, np.uint8)


@pytest.fixture(scope="module")
def kem(package, backend):
    return package.Kem("ml-kem-512", backend=backend)


@pytest.fixture(scope="module")
def dsa(package, backend):
    return package.Signature("ml-dsa-44", backend=backend)


@pytest.fixture(scope="module")
def emulated(package, emulator):
    return package.Kem("ml-kem-512", backend=emulator)


def test_keys_are_exchanged_and_never_repeat(kem):
    pk, sk = kem.keygen(3)
    ct, ss, ok = kem.encaps(pk)
    assert [x.shape for x in (pk, sk, ct, ss, ok)] == [(3, 800), (3, 1632), (3, 768), (3, 32), (3,)]
    assert (kem.pk_bytes, kem.sk_bytes, kem.ct_bytes, kem.ss_bytes) == (800, 1632, 768, 32)
    assert (ss.dtype, ok.dtype, np.asarray(ok).all()) == (np.uint8, np.bool_, True)
    assert np.array_equal(kem.decaps(sk, ct), ss)
    assert len(np.unique(np.concatenate([pk, kem.keygen(3)[0]]), axis=0)) == 6


def test_a_key_of_one_dimension_is_one_key_for_all(kem):
    pk, sk = kem.keygen(coins=random_rows(2, kem.keygen_coins_bytes))
    coins = random_rows(3, kem.encaps_coins_bytes)
    ct, ss, _ = kem.encaps(pk[1], coins=coins)
    assert np.array_equal(ct, kem.encaps(pk[[1, 1, 1]], coins=coins)[0])
    assert np.array_equal(kem.decaps(bytes(sk[1]), [bytes(row) for row in ct]), ss)
    assert [len(kem.encaps(pk[1], *count)[0]) for count in ([], [5])] == [1, 5]


def test_a_refused_key_is_false_in_ok(kem):
    pk = kem.keygen(coins=random_rows(3, 64))[0]
    pk[2, :2] = 0xFF
    assert kem.encaps(pk)[2].tolist() == [True, True, False]


def test_host_arrays_may_be_strided_or_read_only(kem):
    coins = random_rows(4, 128)[::2, ::2]
    coins.flags.writeable = False
    assert np.array_equal(kem.keygen(coins=coins)[0], kem.keygen(coins=coins.copy())[0])


def test_a_batch_may_be_empty(kem, dsa):
    pk, sk = kem.keygen(0)
    ct, ss, ok = kem.encaps(pk)
    assert (np.asarray(ct).shape, ok.shape, kem.decaps(sk, []).shape) == ((0, 768), (0,), ss.shape)
    pk, sk = dsa.keygen(1)
    assert dsa.verify(pk[0], [], dsa.sign(sk[0], [])).shape == (0,)


def test_a_signature_binds_its_key_message_and_context(dsa):
    pk, sk = dsa.keygen(2)
    messages = [b"", b"another"]
    signatures = dsa.sign(sk, messages, context=b"c")

    def verdicts(pk=pk, messages=messages, context=b"c"):
        return np.asarray(dsa.verify(pk, messages, signatures, context=context)).tolist()

    assert verdicts() == [True, True]
    assert verdicts(context=b"") == [False, False]
    assert verdicts(context=[b"c", b"cc"]) == verdicts(pk=pk[0]) == [True, False]
    assert verdicts(messages=[b"\0", bytearray(b"another")]) == [False, True]


def test_signing_is_hedged_unless_coins_are_given(dsa):
    sk = dsa.keygen(coins=random_rows(1, 32))[1][0]
    first, second = dsa.sign(sk, [b"ab", b"ab"])
    assert not np.array_equal(first, second)
    zeros = np.zeros((2, dsa.sign_coins_bytes), np.uint8)
    as_rows = dsa.sign(sk, np.frombuffer(b"abcd", np.uint8).reshape(2, 2), coins=zeros)
    assert np.array_equal(as_rows, dsa.sign(sk, [b"ab", b"cd"], coins=zeros))


PK, SK, CT, DSA_SK = (np.zeros((2, length), np.uint8) for length in (800, 1632, 768, 2560))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda k, d: k.encaps(SK), ValueError, "shape (batch, 800), or (800,) for one key"),
        (lambda k, d: k.encaps(PK[None]), ValueError, "not (1, 2, 800)"),
        (lambda k, d: k.encaps(b""), ValueError, "not (0,)"),
        (lambda k, d: k.encaps(PK.astype(np.int8)), TypeError, "dtype uint8, not int8"),
        (lambda k, d: k.encaps("key"), TypeError, "pk must be an array of uint8"),
        (lambda k, d: k.encaps([1, 2]), TypeError, "a list of bytes, not of int"),
        (lambda k, d: k.encaps([b"a", b"bc"]), ValueError, "rows of one length"),
        (lambda k, d: k.encaps(PK, 3), ValueError, "pk must have 3 items, to match count, not 2"),
        (lambda k, d: k.encaps(PK, coins=bytes(32)), ValueError, "shape (batch, 32), not (32,)"),
        (lambda k, d: k.encaps(Foreign(PK, (2, 7))), ValueError, "not on GPU 7"),
        (lambda k, d: k.decaps(SK, CT[:1]), ValueError, "ct must have 2 items, to match sk"),
        (lambda k, d: k.decaps(SK, None), TypeError, "ct must be an array"),
        (lambda k, d: k.keygen(), TypeError, "a count, or coins"),
        (lambda k, d: k.keygen(-1), ValueError, "count must be from 0"),
        (lambda k, d: k.keygen(2**64), ValueError, "count must be from 0"),
        (lambda k, d: k.keygen(1.0), TypeError, "integer"),
        (lambda k, d: d.sign(DSA_SK, b"ab"), TypeError, "messages must be a list of bytes"),
        (lambda k, d: d.sign(DSA_SK, ["a", "b"]), TypeError, "not of str"),
        (lambda k, d: d.sign(DSA_SK, [b""]), ValueError, "messages must have 2 items"),
        (lambda k, d: d.sign(DSA_SK, PK[0]), ValueError, "shape (batch, length)"),
        (lambda k, d: d.sign(DSA_SK[0], [bytes(2**20 + 1)]), ValueError, "at most 1048576 bytes"),
        (lambda k, d: d.sign(DSA_SK, PK, context=bytes(256)), ValueError, "at most 255 bytes"),
        (lambda k, d: d.sign(DSA_SK[0], [b""], context=[bytes(256)]), ValueError, "at most 255"),
        (lambda k, d: d.sign(DSA_SK, PK, context="c"), TypeError, "context must be bytes"),
        (lambda k, d: d.verify(bytes(1312), PK, PK), ValueError, "signatures of ml-dsa-44 must"),
        (lambda k, d: type(k)("ml-dsa-44"), ValueError, "choose from ml-kem-512"),
        (lambda k, d: type(d)("saber"), ValueError, "choose from ml-dsa-44"),
        (lambda k, d: type(k)("saber", backend="gpu"), ValueError, "unknown backend"),
        (lambda k, d: type(k)("saber", device=-1), ValueError, "a GPU's index"),
    ],
)
def test_an_error_names_what_was_expected(kem, dsa, call, error, message):
    with pytest.raises(error, match=re.escape(message)):
        call(kem, dsa)


def test_a_method_may_be_named(package, kem, backend):
    coins = random_rows(1, 64)
    named = package.Kem(kem.name, backend=backend, method="butterfly")
    assert np.array_equal(named.keygen(coins=coins)[1], kem.keygen(coins=coins)[1])
    with pytest.raises(ValueError, match="did you mean butterfly"):
        package.Kem(kem.name, backend=backend, method="buterfly")


def test_device_arrays_stay_on_the_device_and_mix_with_the_hosts(package, emulated):
    coins, more = random_rows(4, 64), random_rows(2, 32)
    pk, sk = emulated.keygen(coins=Foreign(coins))
    expected = emulated.keygen(coins=coins)[0]
    assert isinstance(pk, package.DeviceArray)
    assert np.array_equal(list(pk), expected)
    ct, ss, ok = emulated.encaps(pk[1:][-2:], coins=more)
    assert np.array_equal(ct, emulated.encaps(expected[2:], coins=more)[0])
    assert np.array_equal(emulated.decaps(sk[-1], ct[1:]), ss[1:])
    assert np.from_dlpack(ok).tolist() == [True, True]
    assert emulated.encaps(pk[:0])[0].shape == (0, 768)


def test_messages_may_be_lists_beside_device_arrays(package, emulator):
    dsa = package.Signature("ml-dsa-44", backend=emulator)
    pk, sk = dsa.keygen(coins=Foreign(random_rows(2, 32)))
    signatures = dsa.sign(sk, [b"ab", b"cd"], context=b"c")
    ok = dsa.verify(pk, Foreign(np.array([[97, 98], [0, 0]], np.uint8)), signatures, context=b"c")
    assert [bool(verdict) for verdict in ok] == [True, False]
    with pytest.raises(ValueError, match="ambiguous"):
        bool(ok)
    with pytest.raises(TypeError, match="to compare"):
        _ = ok == ok


def test_dlpack_copies_nothing_and_keeps_the_memory_alive(emulated):
    coins = random_rows(2, 64)
    pk = emulated.keygen(coins=Foreign(coins))[0]
    whole, row = np.from_dlpack(pk), np.from_dlpack(pk[1])
    assert row.ctypes.data == whole.ctypes.data + 800
    with pytest.raises(BufferError):
        pk.__dlpack__(copy=True)
    del pk
    gc.collect()
    emulated.keygen(coins=Foreign(~coins))
    assert np.array_equal(whole, emulated.keygen(coins=coins)[0])


def test_outputs_are_of_the_inputs_library(emulated, monkeypatch):
    library = types.SimpleNamespace(from_dlpack=lambda array: ("theirs", np.from_dlpack(array)))
    monkeypatch.setitem(sys.modules, "arrays", library)
    by_module = type("Array", (Foreign,), {"__module__": "arrays.inner"})
    by_namespace = type("Array", (Foreign,), {"__array_namespace__": lambda self: library})
    for kind in (by_module, by_namespace):
        (mark, pk), _ = emulated.keygen(coins=kind(random_rows(1, 64)))
        assert (mark, pk.shape) == ("theirs", (1, 800))


def test_an_input_is_held_while_it_may_be_read_and_no_longer(emulated):
    coins = Foreign(random_rows(1, 64))
    held = weakref.ref(coins.array)
    pk = emulated.keygen(coins=coins)[0]
    del coins
    assert held() is not None
    emulated.encaps(pk)
    assert held() is None


def test_any_row_of_a_device_array_is_a_key(package, emulator):
    kem = package.Kem("lac-128", backend=emulator)
    coins = random_rows(2, 32)
    pk, sk = kem.keygen(coins=Foreign(coins, offset=4))
    assert np.array_equal(pk, kem.keygen(coins=coins)[0])
    ct, ss, _ = kem.encaps(pk[1], 2)
    assert kem.ct_bytes % 16 != 0
    assert np.array_equal(kem.decaps(sk[1], ct[1:]), ss[1:])


def test_a_strided_device_array_or_one_of_another_type_is_refused(emulated):
    strided = Foreign(random_rows(4, 64))
    strided.array = strided.array[::2]
    with pytest.raises(ValueError, match="coins must be contiguous"):
        emulated.keygen(coins=strided)
    with pytest.raises(TypeError, match="coins must have dtype uint8"):
        emulated.keygen(coins=Foreign(np.zeros((1, 64), np.int8)))


@pytest.mark.parametrize("wrap", [np.asarray, Foreign])
def test_a_call_releases_the_gil(emulated, wrap):
    """Holding it would stop this thread for the whole of the other's call, whatever the load."""
    worker = threading.Thread(target=emulated.keygen, kwargs={"coins": wrap(random_rows(300, 64))})
    times = [time.perf_counter()]
    worker.start()
    while worker.is_alive():
        time.sleep(0.001)
        times.append(time.perf_counter())
    assert np.diff(times).max() < (times[-1] - times[0]) / 2


def run_python(folder, *words):
    environment = os.environ | {"PYTHONPATH": str(folder)}
    return subprocess.run([sys.executable, *words], env=environment, capture_output=True, text=True)


def test_without_the_module_the_command_imports_and_the_classes_say_why_not(tmp_path):
    shutil.copytree(ROOT / "library/python/pqbench", tmp_path / "pqbench")
    code = "import pqbench, sys; print(pqbench.main, 'numpy' in sys.modules); pqbench.Kem"
    done = run_python(tmp_path, "-c", code)
    assert re.fullmatch("<function main .*> False\n", done.stdout)
    assert "ImportError: this pqbench has no Kem" in done.stderr


def test_the_stub_names_what_the_module_has(package):
    from pqbench import _native

    def names(space):
        return {name for name in vars(space) if not name.startswith("_")}

    classes = [x for x in vars(_native).values() if isinstance(x, type)]
    stub = (BUILD / "lib/python/pqbench/_native.pyi").read_text()
    declared = set(re.findall(r"(?:def|class) ([a-zA-Z]\w*)", stub))
    assert declared == names(_native).union(*map(names, classes))
