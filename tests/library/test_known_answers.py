"""Every scheme gives its published answers, through C on device memory and through Python.

A GPU runs all 100 records of each. The emulator does so for one scheme, and for the others it runs
the first few of the published file.
"""

import itertools
import json

import numpy as np
import pytest

from . import nist
from .c_library import Plan, extents_of, item_bytes, library


class ThroughC:
    def __init__(self, scheme, backend, count):
        self.plan = lambda op: Plan(scheme, op, count, backend)

    def keygen(self, coins):
        return self.plan("keygen")(coins=coins)

    def encaps(self, pk, coins):
        return self.plan("encaps")(pk=pk, coins=coins)

    def decaps(self, sk, ct):
        return self.plan("decaps")(sk=sk, ct=ct)[0]

    def sign(self, sk, messages, coins):
        extents = extents_of(messages)
        return self.plan("sign")(sk=sk, message=messages, message_extents=extents, coins=coins)[0]

    def verify(self, pk, messages, signatures):
        given = {"message": messages, "message_extents": extents_of(messages)}
        return self.plan("verify")(pk=pk, signature=signatures, **given)[0]


def kem_text(kem, scheme, count):
    sizes = (item_bytes(scheme, op, "coins") for op in ("keygen", "encaps"))
    seeds, _, keygen_coins, coins = nist.inputs(scheme, count, *sizes)
    pk, sk = kem.keygen(coins=keygen_coins)
    ct, ss, ok = kem.encaps(pk, coins=coins)
    assert ok.tolist() == [1] * count
    assert np.array_equal(kem.decaps(sk, ct), ss)
    return nist.text_of(seed=seeds, pk=pk, sk=sk, ct=ct, ss=ss)


def signature_text(dsa, scheme, count):
    sizes = (item_bytes(scheme, op, "coins") for op in ("keygen", "sign"))
    seeds, messages, keygen_coins, coins = nist.inputs(scheme, count, *sizes)
    pk, sk = dsa.keygen(coins=keygen_coins)
    signatures = dsa.sign(sk, messages, coins=coins)
    assert dsa.verify(pk, messages, signatures).tolist() == [1] * count
    signed = [bytes(x) + y for x, y in zip(signatures, messages, strict=True)]
    first = {"seed": seeds, "mlen": list(map(len, messages)), "msg": messages}
    return nist.text_of(**first, pk=pk, sk=sk, smlen=list(map(len, signed)), sm=signed)


def test_the_library_has_the_schemes_that_have_known_answers():
    names = itertools.takewhile(bool, map(library().pqbench_scheme, itertools.count()))
    assert sorted(name.decode() for name in names) == sorted(nist.DIGESTS)


@pytest.mark.parametrize("interface", ["c", "python"])
@pytest.mark.parametrize("scheme", nist.DIGESTS)
def test_known_answers(request, scheme, interface, backend):
    is_whole = backend == "cuda" or scheme == "ml-kem-512"
    count = 100 if is_whole else 1 if "frodo" in scheme else 2
    if interface == "c":
        caller = ThroughC(scheme, backend, count)
    else:
        package = request.getfixturevalue("package")
        kind = package.Signature if nist.is_signature(scheme) else package.Kem
        caller = kind(scheme, backend=backend)
    text = (signature_text if nist.is_signature(scheme) else kem_text)(caller, scheme, count)
    if is_whole:
        assert nist.has_published_digest(scheme, text)
    else:
        assert text == nist.published_text(request.getfixturevalue("vectors"), scheme)[: len(text)]


def test_nists_signatures_verify_with_their_contexts_and_forms(backend, vectors):
    """Pure, internal and external-mu messages of one set, in a single batch."""
    path = vectors / "ml-dsa/acvp/ML-DSA-sigVer-FIPS204/internalProjection.json"
    cases, forms = [], []
    for group in json.loads(path.read_text())["testGroups"]:
        if group["parameterSet"] == "ML-DSA-44" and group["preHash"] != "preHash":
            is_internal = group["signatureInterface"] == "internal"
            cases += group["tests"]
            forms += [255 if group["externalMu"] else 254 * is_internal] * len(group["tests"])

    def column(name):
        return [bytes.fromhex(case.get(name) or "") for case in cases]

    messages = [
        mu if form == 255 else message
        for form, mu, message in zip(forms, column("mu"), column("message"), strict=True)
    ]
    (ok,) = Plan("ml-dsa-44", "verify", len(cases), backend)(
        pk=column("pk"),
        signature=column("signature"),
        message=messages,
        message_extents=extents_of(messages),
        context=column("context"),
        context_extents=extents_of(column("context")),
        message_form=bytes(forms),
    )
    assert ok.tolist() == [case["testPassed"] for case in cases]
    assert {form for form, passed in zip(forms, ok, strict=True) if passed} == {0, 254, 255}
