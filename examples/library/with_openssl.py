"""with_openssl.py [cuda|emulator]: exchanges keys and signatures with OpenSSL 3.5 or later."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pqbench

backend = sys.argv[1] if len(sys.argv) > 1 else "cuda"
folder = tempfile.TemporaryDirectory()


def openssl(words: str, **inputs: bytes) -> bytes:
    """Runs it among files of these names, and gives its output."""
    for name, data in inputs.items():
        Path(folder.name, name).write_bytes(data)
    return subprocess.check_output(["openssl", *words.split()], cwd=folder.name)


def keys(scheme: pqbench.Kem | pqbench.Signature) -> tuple[bytes, bytes, bytes]:
    """Gives their public key and our secret key, raw, and our public key as DER."""
    openssl(f"genpkey -algorithm {scheme.name} -out theirs")
    der = openssl("pkey -in theirs -pubout -outform DER")  # A fixed header, then the raw key.
    pk, sk = (np.asarray(batch).tobytes() for batch in scheme.keygen(1))
    return der[-scheme.pk_bytes :], sk, der[: -scheme.pk_bytes] + pk


kem = pqbench.Kem("ml-kem-768", backend=backend)
their_pk, sk, pk = keys(kem)
ct, ss, ok = kem.encaps(their_pk)
assert ok.all()
assert openssl("pkeyutl -decap -inkey theirs -in ct", ct=ct.tobytes()) == ss.tobytes()
their_ct = openssl("pkeyutl -encap -pubin -inkey pk -secret ss", pk=pk)
assert kem.decaps(sk, [their_ct]).tobytes() == Path(folder.name, "ss").read_bytes()
print("ML-KEM-768: the shared secrets agree, both ways")

dsa = pqbench.Signature("ml-dsa-65", backend=backend)
their_pk, sk, pk = keys(dsa)
message, options = b"Meet at noon.", "-rawin -in message -pkeyopt context-string:example"
ours = dsa.sign(sk, [message], context=b"example").tobytes()
openssl(f"pkeyutl -verify -pubin -inkey pk -sigfile s {options}", pk=pk, s=ours, message=message)
theirs = openssl(f"pkeyutl -sign -inkey theirs {options}")
ok = dsa.verify(their_pk, [message, b"Meet at one."], [theirs, theirs], context=b"example")
assert ok.tolist() == [True, False]
print("ML-DSA-65: the signatures verify, both ways")
folder.cleanup()
