"""What include/pqbench/batch.h promises."""

import ctypes
import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from .c_library import (
    BUILD,
    ERROR_ARGUMENT,
    ERROR_MEMORY,
    HOST,
    JUNK,
    ONE_KEY,
    ROOT,
    Argument,
    CError,
    Memory,
    Plan,
    check,
    item_bytes,
    library,
)

KEM, DSA = "ml-kem-512", "ml-dsa-44"
both_forms = pytest.mark.parametrize("form", [0, HOST], ids=["device", "host"])


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def keys(scheme, batch, backend):
    return Plan(scheme, "keygen", batch, backend)()


def all_differ(rows):
    return len({bytes(row) for row in rows}) == len(rows)


def test_it_exports_just_what_its_header_declares_and_has_nothing_of_the_harness():
    path = BUILD / "lib/libpqbench.so.0"
    declared = re.findall(r"\b(pqbench_\w+)\(", (ROOT / "include/pqbench/batch.h").read_text())
    assert output_of("nm", "-D", "--defined-only", path).split()[2::3] == sorted(declared)
    symbols = output_of("nm", path)
    assert "choose_schedule" in symbols
    assert re.findall("EVP_|nlohmann|Checker|Workload|inflate", symbols) == []


@pytest.mark.parametrize("standard", ["c99", "c++11"])
def test_both_headers_compile_together_without_a_warning(standard):
    flags = [f"-std={standard}", "-x", standard[:-2], "-pedantic", "-Wall", "-Wextra", "-Werror"]
    source = "#include <pqbench/batch.h>\n#include <pqbench/plugin.h>\n"
    compiler = os.environ.get("CC", "cc")
    output_of(compiler, *flags, "-fsyntax-only", "-I", ROOT / "include", "-", input=source)


def test_item_bytes():
    assert [item_bytes("ml-kem-768", "encaps", x) for x in ("pk", "coins", "ok")] == [1184, 32, 1]
    assert item_bytes("ntruhps2048509", "encaps", "coins") == 2413
    assert item_bytes(DSA, "sign", "message") == item_bytes(KEM, "encaps", "sk") == 0
    assert item_bytes("rsa", "keygen", "pk") == library().pqbench_item_bytes(None, None, None) == 0


@pytest.mark.parametrize(
    ("scheme", "op", "batch", "method"),
    [(KEM, "decaps", 40, "3-phase"), ("lightsaber", "encaps", 3, "tensor")],
)
def test_the_default_plan_has_the_schedule_of_a_sweep(backend, scheme, op, batch, method):
    words = f"--scheme {scheme} --op {op} --method {method} --batch {batch} --backend {backend}"
    done = output_of(BUILD / "pqbench", "sweep", *words.split(), "--min-samples=1", "-o", "-")
    (row,) = json.loads(done)["results"]
    plan = Plan(scheme, op, batch, backend)
    assert (plan.method, plan.schedule) == (method, row["schedule"])


def test_a_named_method_runs_and_agrees_with_the_default(backend):
    coins = os.urandom(2 * 64)
    named = Plan(KEM, "keygen", 2, backend, method=b"butterfly")
    assert named.method == "butterfly"
    assert np.array_equal(named(coins=coins)[1], Plan(KEM, "keygen", 2, backend)(coins=coins)[1])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"scheme": "ml-kem-786"}, "did you mean ml-kem-768"),
        ({"scheme": None}, "needs a scheme"),
        ({"op": "sign"}, "choose from keygen, encaps, decaps"),
        ({"op": "ntt"}, "unknown op"),
        ({"method": b"tensor"}, "unknown method"),
        ({"backend": "cpu"}, "unknown backend"),
        ({"batch": 2**31}, "at most 2147483647"),
        ({"batch": 2**64 - 1}, "at most 2147483647"),
        ({"flags": ONE_KEY}, "keygen takes no key"),
        ({"flags": 4}, "a flag"),
        ({"device": 4096}, "device"),
        ({"struct_bytes": 0}, "struct_bytes"),
    ],
)
def test_a_wrong_request_is_refused_in_silence(backend, capfd, change, message):
    with pytest.raises(CError, match=message) as caught:
        Plan(**{"scheme": KEM, "op": "keygen", "batch": 1, "backend": backend} | change)
    assert caught.value.result == ERROR_ARGUMENT
    assert capfd.readouterr() == ("", "")


def change(name, **fields):
    def apply(buffers):
        for field, new in fields.items():
            setattr(buffers[name], field, new(getattr(buffers[name], field)))

    return apply


def move_onto(name, other):
    return lambda buffers: setattr(buffers[name], "address", buffers[other].address)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (change("pk", size=lambda x: x - 1), "pk has 2399 bytes, and the batch needs 2400"),
        (change("coins", size=lambda x: 0), "coins has 0 bytes"),
        (change("ok", size=lambda x: x - 1), "ok has 2 bytes"),
        (change("workspace", size=lambda x: x - 1), "the workspace has"),
        (change("ct", size=lambda x: 2**64 - 1), "ct cannot have"),
        (change("ss", address=lambda x: x + 8), "ss is not aligned to 16"),
        (change("workspace", address=lambda x: x + 128), "workspace is not aligned to 256"),
        (change("coins", address=lambda x: None), "coins is null"),
        (change("workspace", address=lambda x: None), "workspace is null"),
        (move_onto("ss", "coins"), "ss overlaps coins"),
        (move_onto("pk", "workspace"), "pk overlaps the workspace"),
        (lambda buffers: buffers.pop("ok"), "ok is missing"),
        (lambda buffers: buffers.update(coin=buffers["coins"]), "takes pk, coins, ct, ss, ok"),
    ],
)
def test_a_wrong_buffer_is_refused_before_anything_runs(backend, spoil, message):
    plan = Plan(KEM, "encaps", 3, backend)
    buffers = plan.buffers(pk=3 * 800, coins=3 * 32)
    untouched = list(buffers.values())
    spoil(buffers)
    with pytest.raises(CError, match=message) as caught:
        plan.call(buffers)
    assert caught.value.result == ERROR_ARGUMENT
    assert all((memory.whole == JUNK).all() for memory in untouched)


def test_null_pointers_repeats_and_the_wrong_form_are_refused(backend):
    on_host, on_device = (Plan(KEM, "keygen", 0, backend, flags) for flags in (HOST, 0))
    twice = (Argument * 2)(Argument(b"pk"), Argument(b"pk"))
    calls = library()
    for call, message in (
        (lambda: calls.pqbench_plan_create(None, ctypes.c_void_p()), "request is null"),
        (lambda: calls.pqbench_run(None, twice, 2), "plan is null"),
        (lambda: calls.pqbench_run(on_host.handle, None, 2), "arguments are null"),
        (lambda: calls.pqbench_run(on_host.handle, Argument(), 1), "name is null"),
        (lambda: calls.pqbench_run(on_host.handle, twice, 2), "pk is given twice"),
        (lambda: calls.pqbench_run(on_device.handle, twice, 1), "needs a plan with"),
        (lambda: calls.pqbench_enqueue(on_host.handle, twice, 1, None, 0, None), "for pqbench_run"),
    ):
        with pytest.raises(CError, match=message):
            check(call())


def test_a_length_that_no_memory_holds_is_an_error_and_the_plan_goes_on(emulator):
    plan = Plan(DSA, "verify", 1, emulator, HOST)
    inputs = {"pk": bytes(1312), "signature": bytes(2420), "message_extents": bytes(16)}
    buffers = plan.buffers(message=b"", **inputs)
    # It lies above all the others, so that it overlaps none.
    buffers["message"].address, buffers["message"].size = 2**62, 2**62
    with pytest.raises(CError) as caught:
        plan.call(buffers)
    assert caught.value.result == ERROR_MEMORY
    assert plan(message=b"", **inputs)[0].tolist() == [0]


@both_forms
def test_a_batch_of_0_needs_no_memory(backend, form):
    plan = Plan(KEM, "encaps", 0, backend, form | ONE_KEY)
    buffers = plan.buffers(pk=0)
    for memory in buffers.values():
        memory.address = None
    plan.call(buffers)
    assert plan.workspace_bytes == 0


@both_forms
def test_a_refused_key_fails_its_own_item_alone(backend, form):
    pk, sk = keys(KEM, 3, backend)
    pk[1, :2] = 0xFF
    ct, ss, ok = Plan(KEM, "encaps", 3, backend, form)(pk=pk)
    assert ok.tolist() == [1, 0, 1]
    assert [row.any() for row in (*ct, *ss)] == [True, False, True] * 2
    assert np.array_equal(Plan(KEM, "decaps", 3, backend, form)(sk=sk, ct=ct)[0][::2], ss[::2])


@both_forms
@pytest.mark.parametrize("scheme", [KEM, "ntruhps2048509"])
def test_one_key_serves_a_batch_whose_coins_never_repeat(backend, form, scheme):
    pk, sk = keys(scheme, 1, backend)
    encaps = Plan(scheme, "encaps", 33, backend, form | ONE_KEY)
    ct, ss, ok = encaps(pk=pk)
    assert ok.tolist() == [1] * 33
    assert np.array_equal(Plan(scheme, "decaps", 33, backend, form | ONE_KEY)(sk=sk, ct=ct)[0], ss)
    assert all_differ([*ss, *encaps(pk=pk)[1]])


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_draws_other_coins(emulator):
    keygen = Plan(KEM, "keygen", 1, emulator)
    keygen()
    reader, writer = os.pipe()
    child = os.fork()
    try:
        pk = keygen()[0].tobytes()
        if child == 0:
            os.write(writer, pk)
    finally:
        if child == 0:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader, "rb") as pipe:
        theirs = pipe.read()
    os.waitpid(child, 0)
    assert len(theirs) == len(pk)
    assert theirs != pk


def residue(plan, **inputs):
    buffers = plan.buffers(**inputs)
    plan.call(buffers)
    return buffers["workspace"].read()


@pytest.mark.parametrize(
    ("scheme", "batch"),
    [(KEM, 40), ("lightsaber", 40), ("lac-128", 2), ("ntruhps2048509", 2), ("frodokem-640-aes", 1)],
)
def test_what_a_kem_leaves_in_the_workspace_does_not_depend_on_secrets(backend, scheme, batch):
    flags = ONE_KEY if batch == 1 else 0  # Only then does FrodoKEM store its matrix.
    pk, sk = keys(scheme, batch, backend)
    encaps, decaps = (Plan(scheme, op, batch, backend, flags) for op in ("encaps", "decaps"))
    assert np.array_equal(residue(encaps, pk=pk), residue(encaps, pk=pk))
    ct, other = encaps(pk=pk)[0], sk.copy()
    other[:, :16] = 0  # In every scheme, a secret comes first.
    assert np.array_equal(residue(decaps, sk=sk, ct=ct), residue(decaps, sk=other, ct=~ct))


def test_nor_does_what_keygen_and_signing_leave(backend):
    keygen = Plan("lightsaber", "keygen", 40, backend)
    coins = np.frombuffer(os.urandom(2 * 40 * 96), np.uint8).reshape(2, 40, 96).copy()
    coins[1, :, :32] = coins[0, :, :32]  # The public matrix follows from these.
    assert np.array_equal(residue(keygen, coins=coins[0]), residue(keygen, coins=coins[1]))

    sk = keys(DSA, 8, backend)[1]
    other = np.roll(sk, 1, axis=0)
    other[:, :32] = sk[:, :32]  # Likewise.
    sign = Plan(DSA, "sign", 8, backend)
    assert np.array_equal(residue(sign, sk=sk, message=b""), residue(sign, sk=other, message=b""))


@both_forms
def test_an_item_whose_message_is_wrong_or_out_of_its_buffer_fails_alone(backend, form):
    pk, sk = keys(DSA, 1, backend)
    extents = [[0, 4], [8, 0], [5, 4], [2**64 - 1, 2], [1, 2**64 - 1], [4, 4], [4, 4], [4, 4]]
    given = {
        "message": b"one,two,",
        "message_extents": np.array(extents, np.uint64),
        "context": bytes(256),
        "context_extents": np.array([[0, 255]] * 5 + [[0, 256], [256, 1], [0, 0]], np.uint64),
        "message_form": bytes([0] * 7 + [13]),
    }
    signatures, ok = Plan(DSA, "sign", 8, backend, form | ONE_KEY)(sk=sk, **given)
    assert ok.tolist() == signatures.any(axis=1).tolist() == [1, 1, 0, 0, 0, 0, 0, 0]
    verify = Plan(DSA, "verify", 8, backend, form | ONE_KEY)
    signatures[2:] = signatures[1]  # Of the empty message, which a refused item must not become.
    assert verify(pk=pk, signature=signatures, **given)[0].tolist() == ok.tolist()


@both_forms
def test_without_extents_messages_have_one_length_and_share_the_context(backend, form):
    sk = keys(DSA, 1, backend)[1]
    sign = Plan(DSA, "sign", 2, backend, form | ONE_KEY)
    given = {"sk": sk, "coins": bytes(64), "message": b"onetwo", "context": b"c"}
    extents = {
        "message_extents": np.array([[0, 3], [3, 3]], np.uint64),
        "context_extents": np.array([[0, 1], [0, 1]], np.uint64),
    }
    assert np.array_equal(sign(**given)[0], sign(**given, **extents)[0])
    with pytest.raises(CError, match="not 2 items of one length"):
        sign(**given | {"message": b"three"})
    with pytest.raises(CError, match="a context has at most 255 bytes, not 256"):
        sign(**given | {"context": bytes(256)})


def test_the_host_form_gives_the_same_answers_in_slices(backend):
    batch, scheme = 910 if backend == "emulator" else 20000, "ml-dsa-87"  # Over 4 MiB.
    pk, sk = keys(scheme, 1, backend)
    signature = Plan(scheme, "sign", 1, backend)(sk=sk, message=b"yes")[0]
    expected = np.arange(batch) % 7 != 3
    verify = Plan(scheme, "verify", batch, backend, HOST | ONE_KEY)
    messages = [b"yes" if good else b"no!" for good in expected]
    (ok,) = verify(pk=pk, signature=np.tile(signature, (batch, 1)), message=messages)
    assert not verify.schedule.startswith("slices=1 ")
    assert ok.tolist() == expected.tolist()


@both_forms
def test_threads_may_share_a_plan_and_each_has_its_own_error(backend, form):
    keygen = Plan(KEM, "keygen", 2, backend, form)
    coins = [os.urandom(2 * 64) for _ in range(8)]

    def work(index):
        with pytest.raises(CError):
            keygen(coins=bytes(index))
        sk = keygen(coins=coins[index])[1]
        assert library().pqbench_last_error().startswith(b"coins has %d bytes" % index)
        return sk

    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(work, range(8)))
    assert np.array_equal(together, [keygen(coins=x)[1] for x in coins])


def test_a_buffer_may_be_longer_than_the_batch_needs(backend):
    plan = Plan(KEM, "keygen", 1, backend)
    buffers = plan.buffers() | {"pk": Memory(1000, plan.gpu)}
    plan.call(buffers)
    assert (buffers["pk"].read()[800:] == JUNK).all()
