"""What only a GPU has: streams, graphs, several devices, and other libraries' arrays."""

import gc
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from .c_library import HOST, CError, Memory, Plan

KEM = "ml-kem-768"
#: The first is chained, the second has branches, and the third is sliced.
BATCHES = [1, 4096, 70000]
#: About a quarter of a second.
DELAY_CYCLES = 500_000_000

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


@pytest.fixture(scope="module")
def torch(cuda):
    return pytest.importorskip("torch")


@pytest.fixture(scope="module")
def kem(package, cuda):
    return package.Kem(KEM)


def random_rows(*shape):
    return np.frombuffer(os.urandom(np.prod(shape)), np.uint8).reshape(shape).copy()


def write(torch, memory, rows):
    memory.whole[: memory.size] = torch.from_numpy(rows.reshape(-1)).cuda()
    torch.cuda.synchronize()


@pytest.mark.parametrize("batch", BATCHES)
def test_a_captured_call_replays_on_new_coins_and_outlives_its_plan(torch, batch):
    plan, direct = (Plan(KEM, "keygen", batch, "cuda") for _ in range(2))
    buffers = plan.buffers(coins=batch * 64)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):  # CUDA refuses to allocate or wait here.
        plan.call(buffers, torch.cuda.current_stream().cuda_stream)
    del plan
    for coins in random_rows(2, batch, 64):
        write(torch, buffers["coins"], coins)
        graph.replay()
        assert np.array_equal(direct.outputs(buffers)[1], direct(coins=coins)[1])


def test_a_capture_without_coins_is_refused_and_can_go_on(torch):
    plan = Plan(KEM, "keygen", 1, "cuda")
    without, given = plan.buffers(), plan.buffers(coins=bytes(64))
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        with pytest.raises(CError, match="give coins"):
            plan.call(without, torch.cuda.current_stream().cuda_stream)
        plan.call(given, torch.cuda.current_stream().cuda_stream)
    graph.replay()
    assert np.array_equal(plan.outputs(given)[0], plan(coins=bytes(64))[0])


@pytest.mark.parametrize("batch", BATCHES)
def test_a_call_keeps_its_streams_order_and_does_not_wait(torch, batch):
    plan, coins = Plan(KEM, "keygen", batch, "cuda"), random_rows(batch, 64)
    expected = plan(coins=coins)[0]
    buffers, source = plan.buffers(coins=batch * 64), Memory(coins, gpu=0)
    early = torch.empty_like(buffers["pk"].whole)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(DELAY_CYCLES)
        buffers["coins"].whole.copy_(source.whole)
        plan.call(buffers, torch.cuda.current_stream().cuda_stream)
        assert not torch.cuda.current_stream().query()
        early.copy_(buffers["pk"].whole)
    torch.cuda.synchronize()
    assert np.array_equal(early[: expected.size].cpu().numpy(), expected.reshape(-1))


def test_threads_share_a_plan_in_their_own_streams(torch):
    plan, coins = Plan(KEM, "keygen", 4096, "cuda"), random_rows(8, 4096, 64)
    calls = [(plan.buffers(coins=rows), torch.cuda.Stream().cuda_stream) for rows in coins]
    torch.cuda.synchronize()
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda call: [plan.call(*call) for _ in range(20)], calls))
    torch.cuda.synchronize()
    for (buffers, _), rows in zip(calls, coins, strict=True):
        assert np.array_equal(plan.outputs(buffers)[1], plan(coins=rows)[1])


def test_the_host_form_takes_pinned_memory_and_refuses_the_devices(torch):
    plan, coins = Plan(KEM, "keygen", 70000, "cuda", HOST), random_rows(70000, 64)
    buffers, pinned = plan.buffers(coins=coins), torch.empty(70000, 2400, dtype=torch.uint8)
    pinned = pinned.pin_memory()
    buffers["sk"].address = pinned.data_ptr()
    plan.call(buffers)
    assert np.array_equal(pinned.numpy(), Plan(KEM, "keygen", 70000, "cuda")(coins=coins)[1])
    with pytest.raises(CError, match="coins is in a GPU's memory"):
        plan.call(buffers | {"coins": Memory(coins, gpu=0)})


def test_a_second_gpu_works_and_the_current_one_stays(torch, package):
    if torch.cuda.device_count() < 2:
        pytest.skip("there is only one GPU")
    coins = random_rows(64, 64)
    first, second = (Plan(KEM, "keygen", 64, "cuda", device=index) for index in (0, 1))
    assert np.array_equal(first(coins=coins)[1], second(coins=coins)[1])
    assert torch.from_dlpack(package.Kem(KEM, device=1).keygen(1)[0]).device.index == 1
    assert torch.cuda.current_device() == 0
    with pytest.raises(CError, match="not in the memory of the plan's GPU"):
        second.call(first.buffers())


@pytest.mark.parametrize("name", ["torch", "cupy", "jax.numpy"])
def test_a_librarys_arrays_come_back_as_its_own(kem, package, name):
    library = pytest.importorskip(name)
    put = (lambda x: library.from_numpy(x).cuda()) if name == "torch" else library.asarray
    coins, messages = random_rows(1000, 64), random_rows(1000, 33)
    pk, sk = kem.keygen(coins=put(coins))
    ct, ss, ok = kem.encaps(pk)
    assert {type(x) for x in (pk, sk, ct, ss, ok)} == {type(put(coins))}
    assert (pk == put(kem.keygen(coins=coins)[0])).all()
    assert ok.all()
    assert (kem.decaps(sk, ct) == ss).all()
    assert kem.encaps(pk[:0])[0].shape == (0, 1088)

    dsa = package.Signature("ml-dsa-65")
    pk, sk = map(library.from_dlpack, dsa.keygen(1))
    signatures = dsa.sign(sk[0], put(messages), context=b"c")
    assert dsa.verify(pk[0], list(map(bytes, messages)), signatures, context=b"c").all()


def test_dlpack_copies_nothing(kem, torch):
    pk = kem.keygen(2)[0]
    torch.from_dlpack(pk).zero_()
    assert not np.asarray(pk).any()


def test_an_output_outlives_the_object_that_made_it(package, kem, torch):
    coins = random_rows(4096, 64)
    for _ in range(3):
        pk, sk = package.Kem(KEM).keygen(coins=torch.from_numpy(coins).cuda())
        gc.collect()
        assert np.array_equal(sk.cpu().numpy(), kem.keygen(coins=coins)[1])
        del pk, sk
        torch.cuda.synchronize()


def test_a_side_stream_of_torch_is_ordered_both_ways(kem, torch):
    rows = random_rows(70000, 64)
    expected, source = kem.keygen(coins=rows)[0], torch.from_numpy(rows).cuda()
    kem.keygen(coins=source)  # Planning may wait.
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        coins = torch.zeros_like(source)
        torch.cuda._sleep(DELAY_CYCLES)
        coins.copy_(source)
        pk, _sk = kem.keygen(coins=coins)
        assert not torch.cuda.current_stream().query()
        coins.zero_()
        torch.cuda._sleep(DELAY_CYCLES)
        copy = pk.clone()
        del pk
    kem.keygen(70000)  # It would take pk's memory, if that were freed before the clone ran.
    torch.cuda.synchronize()
    assert np.array_equal(copy.cpu().numpy(), expected)


def test_a_side_stream_of_cupy_is_ordered_both_ways(kem, torch):
    cupy = pytest.importorskip("cupy")
    rows = random_rows(70000, 64)
    expected, source = kem.keygen(coins=rows)[0], cupy.asarray(rows)
    coins = cupy.zeros_like(source)
    torch.cuda.synchronize()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        with torch.cuda.stream(torch.cuda.ExternalStream(stream.ptr)):
            torch.cuda._sleep(DELAY_CYCLES)
        coins[...] = source
        assert np.array_equal(kem.keygen(coins=coins)[0].get(), expected)


def test_too_large_a_batch_is_a_memory_error_and_the_gpu_goes_on(kem):
    with pytest.raises(MemoryError):
        kem.keygen(2**31 - 1)
    assert np.asarray(kem.keygen(1)[0]).any()
