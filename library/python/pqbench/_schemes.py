"""The two kinds of scheme. Each turns its caller's arrays into the C interface's buffers."""

import itertools
import operator
from collections.abc import Sequence
from typing import Any, ClassVar, TypeAlias

import numpy as np

from . import _inputs, _native
from ._device_array import DeviceArray
from ._inputs import Bytes, Input, Rows
from ._runner import Runner

__all__ = ["DeviceArray", "Kem", "Signature"]

#: Of the inputs' library: a NumPy, PyTorch, CuPy or JAX array, or else a DeviceArray.
Array: TypeAlias = Any

MOST_MESSAGE_BYTES = 1 << 20
MOST_CONTEXT_BYTES = 255
LARGEST_BATCH = 2**31 - 1


class Call:
    """Gathers one call's inputs, and holds them to one batch size."""

    def __init__(self, scheme: str, op: str, runner: Runner, count: int | None = None) -> None:
        self._scheme = scheme
        self._op = op
        self._runner = runner
        self._inputs: dict[str, Input] = {}
        self._has_one_key = False
        #: The batch, and the argument that it is known from.
        self._batch: tuple[int, str] | None = None
        if count is not None:
            if not 0 <= operator.index(count) <= LARGEST_BATCH:
                raise ValueError(f"count must be from 0 to {LARGEST_BATCH}, not {count}")
            self._batch = (operator.index(count), "count")

    def add_key(self, name: str, value: Rows) -> None:
        key = _inputs.read(name, value, self._runner.place)
        length = self._item_bytes(name)
        self._has_one_key = key.shape == (length,)
        if self._has_one_key:
            self._inputs[name] = key
        else:
            self._add_rows(name, name, key, f", or ({length},) for one key")

    def add_rows(self, buffer: str, value: Rows | None, name: str | None = None) -> None:
        """`name` is the argument's, where it is not the buffer's. Only coins may be None."""
        name = name or buffer
        if value is not None:
            self._add_rows(buffer, name, _inputs.read(name, value, self._runner.place))
        elif buffer != "coins":
            raise TypeError(f"{name} must be an array of uint8 or a list of bytes, not None")

    def add_messages(self, messages: Rows, context: Bytes | Sequence[Bytes]) -> None:
        if isinstance(messages, bytes | bytearray | memoryview | str):
            raise TypeError("messages must be a list of bytes, one for each item, or an array")
        if isinstance(messages, Sequence):
            self._add_list("message", "messages", messages, MOST_MESSAGE_BYTES)
        else:
            rows = _inputs.read("messages", messages, self._runner.place)
            if len(rows.shape) != 2:
                raise ValueError(f"messages must have shape (batch, length), not {rows.shape}")
            _inputs.require_at_most("messages", rows.shape[1], MOST_MESSAGE_BYTES)
            self._count("messages", rows.shape[0])
            self._inputs["message"] = rows

        if isinstance(context, bytes | bytearray | memoryview):
            shared = _inputs.read("context", context, self._runner.place)
            _inputs.require_at_most("context", shared.size, MOST_CONTEXT_BYTES)
            if shared.size > 0:
                self._inputs["context"] = shared
        elif isinstance(context, Sequence) and not isinstance(context, str):
            self._add_list("context", "context", context, MOST_CONTEXT_BYTES)
        else:
            raise TypeError(
                f"context must be bytes or a list of bytes, not {type(context).__name__}"
            )

    def run(self, *names: str) -> list[Array]:
        batch = self._batch[0] if self._batch else 1
        outputs = {
            name: ((batch,), np.bool_)
            if name == "ok"
            else ((batch, self._item_bytes(name)), np.uint8)
            for name in names
        }
        return self._runner.run(self._op, batch, self._has_one_key, self._inputs, outputs)

    def _item_bytes(self, buffer: str) -> int:
        return _native.item_bytes(self._scheme, self._op, buffer)

    def _add_rows(self, buffer: str, name: str, rows: Input, or_else: str = "") -> None:
        length = self._item_bytes(buffer)
        # An empty list has no rows to give a length.
        if rows.shape[1:] != (length,) and rows.shape != (0, 0):
            raise ValueError(
                f"{name} of {self._scheme} must have shape (batch, {length}){or_else}, "
                f"not {rows.shape}"
            )
        self._count(name, rows.shape[0])
        self._inputs[buffer] = rows

    def _add_list(self, buffer: str, name: str, items: Sequence[Any], most_bytes: int) -> None:
        self._count(name, len(items))
        data, extents = _inputs.packed(name, items, most_bytes)
        self._inputs |= {buffer: data, f"{buffer}_extents": extents}

    def _count(self, name: str, items: int) -> None:
        batch, source = self._batch = self._batch or (items, name)
        if items != batch:
            raise ValueError(f"{name} must have {batch} items, to match {source}, not {items}")


class Scheme:
    #: The operation that tells this kind of scheme from the other, and one of its buffers.
    _OP: ClassVar[tuple[str, str]]

    def __init__(
        self,
        name: str,
        *,
        backend: str = "cuda",
        device: int = 0,
        method: str | None = None,
    ) -> None:
        """`backend` is "cuda" or "emulator", and `device` the GPU's index. `pqbench list` names the
        methods.
        """
        if name not in self.names():
            raise ValueError(
                f"there is no {type(self).__name__} {name!r}: choose from {', '.join(self.names())}"
            )
        if not isinstance(backend, str) or not isinstance(method, str | None):
            raise TypeError("backend must be a str, and method a str or None")
        if not 0 <= operator.index(device) < 2**31:
            raise ValueError(f"device must be a GPU's index, not {device}")
        self.name = name
        self._runner = Runner(name, backend, operator.index(device), method, self._OP[0])
        self.pk_bytes = _native.item_bytes(name, "keygen", "pk")
        self.sk_bytes = _native.item_bytes(name, "keygen", "sk")
        self.keygen_coins_bytes = _native.item_bytes(name, "keygen", "coins")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"

    @classmethod
    def names(cls) -> list[str]:
        """Of every scheme of this kind."""
        names = itertools.takewhile(bool, map(_native.scheme, itertools.count()))
        return [name for name in names if name and _native.item_bytes(name, *cls._OP) > 0]

    def keygen(self, count: int | None = None, *, coins: Rows | None = None) -> tuple[Array, Array]:
        """Gives (pk, sk): `count` random key pairs, or a pair for each row of `coins`."""
        if count is None and coins is None:
            raise TypeError("keygen needs a count, or coins")
        call = Call(self.name, "keygen", self._runner, count)
        call.add_rows("coins", coins)
        pk, sk = call.run("pk", "sk")
        return pk, sk


class Kem(Scheme):
    """A key encapsulation mechanism. A batch has a row for each item; a 1-D key serves them all."""

    _OP = ("decaps", "ct")

    @property
    def ct_bytes(self) -> int:
        return _native.item_bytes(self.name, "encaps", "ct")

    @property
    def ss_bytes(self) -> int:
        return _native.item_bytes(self.name, "encaps", "ss")

    @property
    def encaps_coins_bytes(self) -> int:
        return _native.item_bytes(self.name, "encaps", "coins")

    def encaps(
        self, pk: Rows, count: int | None = None, *, coins: Rows | None = None
    ) -> tuple[Array, Array, Array]:
        """Gives (ct, ss, ok). For a refused key, ok is false and the rest is zeros.

        One key serves `count` items, or as many as `coins` has rows, or else one.
        """
        call = Call(self.name, "encaps", self._runner, count)
        call.add_key("pk", pk)
        call.add_rows("coins", coins)
        ct, ss, ok = call.run("ct", "ss", "ok")
        return ct, ss, ok

    def decaps(self, sk: Rows, ct: Rows) -> Array:
        """Gives ss. A ciphertext that was tampered with gives an unrelated one, and no error."""
        call = Call(self.name, "decaps", self._runner)
        call.add_key("sk", sk)
        call.add_rows("ct", ct)
        return call.run("ss")[0]


class Signature(Scheme):
    """A signature scheme. A batch has a row for each item; a 1-D key serves them all.

    `messages` is a list of bytes, or an array with a row for each. `context` is one string of bytes
    for all items, or a list with one for each.
    """

    _OP = ("verify", "signature")

    @property
    def signature_bytes(self) -> int:
        return _native.item_bytes(self.name, "sign", "signature")

    @property
    def sign_coins_bytes(self) -> int:
        return _native.item_bytes(self.name, "sign", "coins")

    def sign(
        self,
        sk: Rows,
        messages: Rows,
        *,
        context: Bytes | Sequence[Bytes] = b"",
        coins: Rows | None = None,
    ) -> Array:
        """Gives the signatures. Coins of all zeros give the deterministic ones."""
        call = Call(self.name, "sign", self._runner)
        call.add_key("sk", sk)
        call.add_messages(messages, context)
        call.add_rows("coins", coins)
        # Only a message or a context that is too long is refused, and those have raised by now.
        return call.run("signature", "ok")[0]

    def verify(
        self, pk: Rows, messages: Rows, signatures: Rows, *, context: Bytes | Sequence[Bytes] = b""
    ) -> Array:
        """Gives a bool for each item: whether its signature is valid."""
        call = Call(self.name, "verify", self._runner)
        call.add_key("pk", pk)
        call.add_messages(messages, context)
        call.add_rows("signature", signatures, "signatures")
        return call.run("ok")[0]
