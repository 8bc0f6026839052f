"""Reading a caller's arrays, and saying what was expected of one that does not fit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._device_array import CPU, CUDA, CUDA_HOST, CUDA_MANAGED, LEGACY_STREAM


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> tuple[Any, int]: ...


Bytes: TypeAlias = bytes | bytearray | memoryview
#: An array of uint8, or the rows of one. A single string of bytes has one dimension.
Rows: TypeAlias = SupportsDLPack | Bytes | Sequence[Bytes]


@dataclass(frozen=True)
class Input:
    """Contiguous bytes, which stay where they are for as long as this does."""

    address: int
    shape: tuple[int, ...]
    owner: object
    #: What the caller gave, if that is in the device's memory.
    device_array: object = None

    @property
    def size(self) -> int:
        return math.prod(self.shape)


def on_host(array: NDArray[Any]) -> Input:
    array = np.asarray(array, order="C")
    return Input(array.ctypes.data, array.shape, array)


def read(name: str, value: Rows, place: tuple[int, int]) -> Input:
    """`place` is the device's own memory, as DLPack numbers it."""
    if isinstance(value, bytes | bytearray | memoryview):
        return on_host(np.frombuffer(value, np.uint8))
    if isinstance(value, Sequence) and not isinstance(value, str):
        lengths = set(lengths_of(name, value))
        if len(lengths) > 1:
            raise ValueError(f"{name} must have rows of one length, not {sorted(lengths)}")
        return on_host(joined(value).reshape(len(value), max(lengths, default=0)))
    if not hasattr(value, "__dlpack_device__"):
        raise TypeError(
            f"{name} must be an array of uint8, bytes or a list of bytes, "
            f"not {type(value).__name__}"
        )
    return read_array(name, value, place)


def read_array(name: str, value: Any, place: tuple[int, int]) -> Input:
    if not isinstance(value, np.ndarray):
        kind, index = value.__dlpack_device__()
        if (CUDA if kind == CUDA_MANAGED else kind, index) == place:
            return borrow(name, value, LEGACY_STREAM if place[0] == CUDA else None)
        if kind not in (CPU, CUDA_HOST):
            wanted = f"the host or on GPU {place[1]}" if place[0] == CUDA else "the host"
            found = f"GPU {index}" if kind in (CUDA, CUDA_MANAGED) else f"a device of type {kind}"
            raise ValueError(f"{name} must be on {wanted}, not on {found}")
        value = np.from_dlpack(value)
    if value.dtype != np.uint8:
        raise TypeError(f"{name} must have dtype uint8, not {value.dtype}")
    return on_host(value)


def borrow(name: str, value: Any, stream: int | None) -> Input:
    """The producer has our stream wait for its own work on the array."""
    borrowed = _native.Borrowed(value.__dlpack__(stream=stream))
    if not borrowed.is_uint8():
        raise TypeError(f"{name} must have dtype uint8, not {getattr(value, 'dtype', 'another')}")
    axes = borrowed.axes()
    shape = tuple(length for length, _ in axes)
    for axis, (length, stride) in enumerate(axes):
        if length > 1 and 0 not in shape and stride != math.prod(shape[axis + 1 :]):
            raise ValueError(f"{name} must be contiguous, with its rows end to end")
    return Input(borrowed.address(), shape, borrowed, value)


def lengths_of(name: str, items: Sequence[object]) -> list[int]:
    lengths = []
    for item in items:
        if not isinstance(item, bytes | bytearray | memoryview):
            raise TypeError(f"{name} must be a list of bytes, not of {type(item).__name__}")
        lengths.append(item.nbytes if isinstance(item, memoryview) else len(item))
    return lengths


def joined(items: Sequence[Any]) -> NDArray[np.uint8]:
    return np.frombuffer(b"".join(items), np.uint8)


def packed(name: str, items: Sequence[Any], most_bytes: int) -> tuple[Input, Input]:
    """The items end to end, and an offset and a length for each."""
    lengths = np.array(lengths_of(name, items), np.uint64)
    require_at_most(name, int(lengths.max(initial=0)), most_bytes)
    extents = np.stack([np.cumsum(lengths) - lengths, lengths], axis=1)
    return on_host(joined(items)), on_host(extents.view(np.uint8))


def require_at_most(name: str, length: int, most_bytes: int) -> None:
    if length > most_bytes:
        raise ValueError(f"each item of {name} must have at most {most_bytes} bytes, not {length}")
