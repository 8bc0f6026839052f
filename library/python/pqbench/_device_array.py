"""An output that stays on the GPU."""

import math
import operator
from typing import Any, NoReturn, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native

#: DLPack's numbers for kinds of memory.
CPU, CUDA, CUDA_HOST, CUDA_MANAGED = 1, 2, 3, 13
#: DLPack's number for CUDA's legacy default stream, in which all calls run.
LEGACY_STREAM = 1


class DeviceArray:
    """Rows of bytes on the GPU, or a bool for each item.

    Pass it to another call, or to `torch.from_dlpack` and its like, which copy nothing.
    `numpy.asarray` copies it to the host. An index or a slice gives a view of some rows.
    """

    def __init__(
        self,
        block: _native.Block,
        place: tuple[int, int],
        shape: tuple[int, ...],
        dtype: DTypeLike,
        offset: int = 0,
    ) -> None:
        self._block = block
        self._place = place
        self._offset = offset
        self.shape = shape
        self.dtype: np.dtype[Any] = np.dtype(dtype)

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype})"

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("a single value has no length")
        return self.shape[0]

    def __getitem__(self, index: SupportsIndex | slice) -> "DeviceArray":
        shape = self.shape[1:]
        row_bytes = math.prod(shape)
        if isinstance(index, slice):
            rows = range(len(self))[index]
            if rows.step != 1:
                raise IndexError("a slice of a DeviceArray takes no step")
            first, shape = rows.start, (len(rows), *shape)
        else:
            first = range(len(self))[operator.index(index)]
        offset = self._offset + first * row_bytes
        return DeviceArray(self._block, self._place, shape, self.dtype, offset)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a DeviceArray must be copied to reach the host")
        array = np.empty(self.shape, self.dtype)
        self._block.download(array.ctypes.data, self._offset, array.nbytes)
        return array if dtype is None else array.astype(dtype, copy=False)

    def __bool__(self) -> bool:
        """As NumPy's: otherwise `if verify(...)` would accept every signature."""
        return bool(np.asarray(self))

    def __eq__(self, other: object) -> NoReturn:
        raise TypeError("to compare a DeviceArray, convert it by numpy.asarray or from_dlpack")

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._place

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        """Gives the unversioned capsule, which a consumer of any version takes."""
        if copy or (dl_device is not None and tuple(dl_device) != self._place):
            raise BufferError("DLPack gives a DeviceArray only in place: numpy.asarray copies it")
        self._block.lend_to(LEGACY_STREAM if stream is None else stream)
        return self._block.capsule(self._offset, self.shape, self.dtype == np.bool_)
