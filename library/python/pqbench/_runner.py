"""Running one call: on the host's arrays, or queued on the device's."""

import functools
import math
import sys
import threading
from collections import deque
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _native
from ._device_array import CPU, CUDA, DeviceArray
from ._inputs import Input

ALIGNMENT = 16
#: The shape and the type of each output, by its name.
Outputs = Mapping[str, tuple[tuple[int, ...], DTypeLike]]


class Runner:
    def __init__(self, scheme: str, backend: str, device: int, method: str | None, op: str) -> None:
        def make_plan(on_host: bool, op: str, batch: int, has_one_key: bool) -> _native.Plan:
            return _native.Plan(scheme, op, batch, method, backend, device, has_one_key, on_host)

        # So that a wrong name, or the lack of a GPU, shows now. Every method takes one key.
        make_plan(False, op, 0, True)
        self.is_gpu = backend == "cuda"
        self.place = (CUDA if self.is_gpu else CPU, device)
        self._pool = _native.Pool(device if self.is_gpu else None)
        self._device_plan = functools.lru_cache(32)(functools.partial(make_plan, False))
        # Each of these holds memory for a whole batch.
        self._host_plan = functools.lru_cache(3)(functools.partial(make_plan, True))
        self._in_use: deque[InUse] = deque()
        self._lock = threading.Lock()

    def run(
        self, op: str, batch: int, has_one_key: bool, inputs: Mapping[str, Input], outputs: Outputs
    ) -> list[Any]:
        """The outputs are where the inputs are, and of their library. With none, on the GPU."""
        arrays = [x.device_array for x in inputs.values() if x.device_array is not None]
        if arrays or (self.is_gpu and not inputs):
            results = self._enqueue(self._device_plan(op, batch, has_one_key), inputs, outputs)
            return like(arrays, results)
        on_host = {name: np.empty(*form) for name, form in outputs.items()}
        self._host_plan(op, batch, has_one_key).run(
            [(name, x.address, x.size) for name, x in inputs.items()]
            + [(name, x.ctypes.data, x.nbytes) for name, x in on_host.items()]
        )
        return list(on_host.values())

    def _enqueue(
        self, plan: _native.Plan, inputs: Mapping[str, Input], outputs: Outputs
    ) -> list[DeviceArray]:
        # Our own blocks are freed in the stream, so they need not outlast this function.
        copies = []
        arguments = []
        for name, given in inputs.items():
            address = given.address
            # One row of a batch, such as a key, need not start where the kernels can read it.
            if given.device_array is None or (address % ALIGNMENT != 0 and name != "message"):
                copies.append(_native.Block(self._pool, given.size))
                copies[-1].copy_from(address, given.size)
                address = copies[-1].address()
            arguments.append((name, address, given.size))
        results = []
        for name, (shape, dtype) in outputs.items():
            size = math.prod(shape)
            block = _native.Block(self._pool, size)
            results.append(DeviceArray(block, self.place, shape, dtype))
            arguments.append((name, block.address(), size))
        workspace = _native.Block(self._pool, plan.workspace_bytes())
        plan.enqueue(arguments, workspace.address(), plan.workspace_bytes())
        self._hold(x for x in inputs.values() if not isinstance(x.device_array, DeviceArray | None))
        return results

    def _hold(self, inputs: Iterable[Input]) -> None:
        """Keeps other libraries' arrays until the GPU has read them, or they would be reused."""
        finished = []  # They are freed outside the lock, since that runs other libraries' code.
        held = list(inputs)
        with self._lock:
            while self._in_use and self._in_use[0].mark.is_passed():
                finished.append(self._in_use.popleft())
            if held:
                self._in_use.append(InUse(_native.Mark(self._pool), held))


class InUse:
    def __init__(self, mark: _native.Mark, inputs: list[Input]) -> None:
        self.mark = mark
        self.inputs = inputs

    def __del__(self) -> None:
        del self.mark  # It waits for the GPU, so it must go before the inputs do.


def like(inputs: Iterable[object], outputs: list[DeviceArray]) -> list[Any]:
    """Converts by the inputs' library, if it can. Its current stream then waits for the call."""
    for array in inputs:
        if hasattr(array, "__array_namespace__"):
            library = array.__array_namespace__()
        else:
            library = sys.modules.get(type(array).__module__.partition(".")[0])
        if hasattr(library, "from_dlpack"):
            return [library.from_dlpack(output) for output in outputs]
    return outputs
