"""Batches of post-quantum KEM and signature operations on a GPU. It is unaudited research code.

kem = pqbench.Kem("ml-kem-768")    # backend="emulator" needs no GPU
pk, sk = kem.keygen(100_000)
ct, ss, ok = kem.encaps(pk)
"""

import importlib
import importlib.util
from typing import TYPE_CHECKING

from ._command import PREFIX as PREFIX
from ._command import main as main

__all__ = ["DeviceArray", "Kem", "Signature"]

if TYPE_CHECKING:
    from ._schemes import DeviceArray, Kem, Signature
else:
    # Loaded at first use, so that the command starts quickly, and in a build without them.
    def __getattr__(name: str) -> type:
        if name not in __all__:
            raise AttributeError(f"module 'pqbench' has no attribute {name!r}")
        if importlib.util.find_spec("._native", __name__) is None:
            raise ImportError(
                f"this pqbench has no {name} for this version of Python: build it with this "
                "Python, its headers (python3-dev) and nanobind"
            )
        return getattr(importlib.import_module("._schemes", __name__), name)

    def __dir__() -> list[str]:
        return __all__
