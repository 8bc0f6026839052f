"""include/pqbench/batch.h by ctypes, with none of the Python package between."""

import ctypes
import functools
import os
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint, c_void_p
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("PQBENCH_BUILD", ROOT / "build")).resolve()
VECTORS = Path(os.environ.get("PQBENCH_VECTORS", ROOT.parent / "shared" / "vectors")).resolve()

ONE_KEY, HOST = 1, 2
ERROR_ARGUMENT, ERROR_UNSUPPORTED, ERROR_MEMORY, ERROR_DEVICE = 1, 2, 3, 4
OUTPUTS = {
    "keygen": ("pk", "sk"),
    "encaps": ("ct", "ss", "ok"),
    "decaps": ("ss",),
    "sign": ("signature", "ok"),
    "verify": ("ok",),
}
JUNK = 0xA5


class Request(ctypes.Structure):
    _fields_ = (
        *(("struct_bytes", c_size_t), ("scheme", c_char_p), ("op", c_char_p)),
        *(("batch", c_size_t), ("method", c_char_p), ("backend", c_char_p)),
        *(("device", c_uint), ("flags", c_uint)),
    )


class Argument(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("data", c_void_p), ("bytes", c_size_t))


@functools.cache
def library():
    loaded = ctypes.CDLL(str(BUILD / "lib/libpqbench.so.0"))
    arguments = (c_void_p, POINTER(Argument), c_size_t)
    for name, result, *parameters in (
        ("last_error", c_char_p),
        ("scheme", c_char_p, c_size_t),
        ("item_bytes", c_size_t, c_char_p, c_char_p, c_char_p),
        ("plan_create", c_int, POINTER(Request), POINTER(c_void_p)),
        ("plan_destroy", None, c_void_p),
        ("plan_workspace_bytes", c_size_t, c_void_p),
        ("plan_method", c_char_p, c_void_p),
        ("plan_schedule", c_char_p, c_void_p),
        ("enqueue", c_int, *arguments, c_void_p, c_size_t, c_void_p),
        ("run", c_int, *arguments),
    ):
        function = getattr(loaded, f"pqbench_{name}")
        function.restype, function.argtypes = result, parameters
    return loaded


class CError(Exception):
    def __init__(self, result):
        super().__init__(library().pqbench_last_error().decode())
        self.result = result


def check(result):
    if result != 0:
        raise CError(result)


def item_bytes(scheme, op, buffer):
    return library().pqbench_item_bytes(scheme.encode(), op.encode(), buffer.encode())


def as_array(data):
    if isinstance(data, list):
        data = b"".join(data)
    array = np.frombuffer(data, np.uint8) if isinstance(data, bytes) else data
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8)


def extents_of(items):
    lengths = np.array([len(item) for item in items], np.uint64)
    return np.stack([np.cumsum(lengths) - lengths, lengths], axis=1)


class Memory:
    """A copy of some bytes on a GPU, or else on the host, with junk after them that must stay."""

    GUARD = 256

    def __init__(self, data, gpu=None, offset=0):
        data = np.full(data, JUNK, np.uint8) if isinstance(data, int) else as_array(data)
        self.size = data.size
        whole = np.full(self.size + 3 * self.GUARD, JUNK, np.uint8)
        self._start = offset + (-whole.ctypes.data % 256 if gpu is None else 0)
        whole[self._start : self._start + self.size] = data
        if gpu is None:
            self.whole, self.address = whole, whole.ctypes.data + self._start
        else:
            import torch

            self.whole = torch.from_numpy(whole).to(f"cuda:{gpu}")
            self.address = self.whole.data_ptr() + self._start

    def read(self):
        whole = self.whole if isinstance(self.whole, np.ndarray) else self.whole.cpu().numpy()
        assert (whole[self._start + self.size :] == JUNK).all()
        return whole[self._start : self._start + self.size].copy()


class Plan:
    def __init__(self, scheme, op, batch, backend, flags=0, **fields):
        self.scheme, self.op, self.batch, self.on_host = scheme, op, batch, bool(flags & HOST)
        self.gpu = fields.get("device", 0) if backend == "cuda" and not self.on_host else None
        self.handle = c_void_p()
        fields = {"struct_bytes": ctypes.sizeof(Request), **fields}
        request = Request(batch=batch, flags=flags, backend=backend.encode(), **fields)
        request.scheme, request.op = scheme and scheme.encode(), op.encode()
        check(library().pqbench_plan_create(request, self.handle))
        self.workspace_bytes = library().pqbench_plan_workspace_bytes(self.handle)
        self.method = library().pqbench_plan_method(self.handle).decode()
        self.schedule = library().pqbench_plan_schedule(self.handle).decode()

    def __del__(self):
        library().pqbench_plan_destroy(self.handle)

    def buffers(self, **inputs):
        """The inputs, junk for each output, and under "workspace" that."""
        sizes = {x: self.batch * item_bytes(self.scheme, self.op, x) for x in OUTPUTS[self.op]}
        contents = inputs | sizes | {"workspace": self.workspace_bytes}
        # The host form takes any alignment.
        return {x: Memory(data, self.gpu, int(self.on_host)) for x, data in contents.items()}

    def call(self, buffers, stream=None):
        given = [Argument(x.encode(), y.address, y.size) for x, y in buffers.items()]
        given = [argument for argument in given if argument.name != b"workspace"]
        arguments = (self.handle, (Argument * len(given))(*given), len(given))
        if self.on_host:
            check(library().pqbench_run(*arguments))
        else:
            workspace = buffers["workspace"]
            check(library().pqbench_enqueue(*arguments, workspace.address, workspace.size, stream))

    def outputs(self, buffers):
        rows = {name: buffers[name].read() for name in OUTPUTS[self.op]}
        return [x if name == "ok" else x.reshape(self.batch, -1) for name, x in rows.items()]

    def __call__(self, **inputs):
        buffers = self.buffers(**inputs)
        self.call(buffers)
        for name, data in inputs.items():
            assert np.array_equal(buffers[name].read(), as_array(data))
        buffers["workspace"].read()
        return self.outputs(buffers)
