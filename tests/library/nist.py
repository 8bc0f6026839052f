"""NIST's known-answer procedure: its generator, its files' text, and their published digests."""

import ctypes
import functools
import hashlib
import re

from .c_library import BUILD, ROOT

#: By scheme: SHA-256 of 100 records, and the file's header if that is hashed too.
DIGESTS = {
    scheme: (digest, header)
    for scheme, digest, header in re.findall(
        r'\{"([\w-]+)", "(\w{64})"(?:, "(.*)")?\}', (ROOT / "kat/digests.hpp").read_text()
    )
}


@functools.cache
def libcrypto():
    return ctypes.CDLL(str(next(BUILD.glob("lib/libcrypto.so*"), "libcrypto.so.3")))


class Generator:
    """AES-256 CTR_DRBG, with no derivation function."""

    def __init__(self, seed):
        self._key, self._counter = bytes(32), 0
        self._update(seed)

    def draw(self, size):
        drawn = self._stream(size)
        self._update(bytes(48))
        return drawn

    def _stream(self, size):
        round_keys, block = ctypes.create_string_buffer(256), ctypes.create_string_buffer(16)
        libcrypto().AES_set_encrypt_key(self._key, 256, round_keys)
        stream = b""
        while len(stream) < size:
            self._counter = (self._counter + 1) % 2**128
            libcrypto().AES_encrypt(self._counter.to_bytes(16, "big"), block, round_keys)
            stream += block.raw
        return stream[:size]

    def _update(self, data):
        state = bytes(a ^ b for a, b in zip(self._stream(48), data, strict=True))
        self._key, self._counter = state[:32], int.from_bytes(state[32:], "big")


def is_signature(scheme):
    return scheme.startswith("ml-dsa")


def keygen_draws(scheme, size):
    """The authors' code calls randombytes once for each of these."""
    if re.search("kyber|saber", scheme):
        return [32] * (size // 32)
    return [size - 32, 32] if scheme.startswith("ntru") else [size]


def inputs(scheme, count, keygen_bytes, later_bytes):
    """A list each of the records' seeds, messages, coins for keygen, and coins for what follows."""
    seeds = Generator(bytes(range(48)))
    records = []
    for index in range(count):
        seed = seeds.draw(48)
        message = seeds.draw(33 * (index + 1)) if is_signature(scheme) else b""
        coins = Generator(seed)
        first = b"".join(map(coins.draw, keygen_draws(scheme, keygen_bytes)))
        records.append((seed, message, first, coins.draw(later_bytes)))
    return [list(column) for column in zip(*records, strict=True)]


def text_of(**columns):
    def shown(value):
        return value if isinstance(value, int) else bytes(value).hex().upper()

    return "\n".join(
        f"count = {index}\n"
        + "".join(f"{name} = {shown(column[index])}\n" for name, column in columns.items())
        for index in range(len(columns["seed"]))
    )


def has_published_digest(scheme, text):
    digest, header = DIGESTS[scheme]
    whole = f"{header}\n\n{text}\n" if header else text
    return hashlib.sha256(whole.encode()).hexdigest() == digest


def published_text(vectors, scheme):
    (path,) = (
        path
        for path in vectors.glob("*/*/*.rsp")
        if path.parent.name.lower().replace("-", "") == scheme.replace("-", "")
    )
    text = path.read_text()
    return text[text.index("count = 0") :]
