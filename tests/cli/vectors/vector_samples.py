"""The small vector files in tests/data/vectors, and ways to write their values in other layouts."""

import hashlib
import json
import re

from conftest import ROOT

SAMPLES = ROOT / "tests/data/vectors"


def sample(name):
    return (SAMPLES / name).read_text()


def records_of(name):
    blocks = sample(name).strip().split("\n\n")
    return [dict(re.findall(r"(\w+) ?[=:] (\w+)", block)) for block in blocks]


def digest(value):
    return hashlib.shake_256(bytes.fromhex(value)).hexdigest(16)


def rejection(record):
    """A ciphertext that the record's key rejects, and the key that results."""
    ct = bytes(len(record["ct"]) // 2)
    z = bytes.fromhex(record["sk"])[-32:]
    return {"ct_n": ct.hex(), "ss_n": hashlib.shake_256(z + ct).hexdigest(32)}


def write(template, records, heading=""):
    """`{name}` is a record's value, and `{name#}` its digest."""
    blocks = []
    for count, record in enumerate(records):
        values = record | {"count": count} | (rejection(record) if "ct" in record else {})
        values |= {
            f"{name}#": digest(record[name]) for name in ("pk", "sk", "ct") if name in record
        }
        blocks.append(template.replace("; ", "\n").format(**values) + "\n")
    return heading + "\n".join(blocks)


def spoil(text, name, digit=9):
    """Changes one hex digit of the last value of this name."""
    *_, last = re.finditer(rf'\b{name}"?\s*[=:]\s*"?', text)
    at = last.end() + digit
    return text[:at] + ("1" if text[at] == "0" else "0") + text[at + 1 :]


def verify(pqbench, *paths, code=0, options=""):
    return pqbench.run(f"verify --backend cpu {options}", *paths, code=code)


def verdict(pqbench, *paths, code=0, options=""):
    return json.loads(verify(pqbench, *paths, code=code, options=f"--json {options}").stdout)


def save(pqbench, name, content):
    path = pqbench.folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


#: ML-KEM-512 records with d, z, msg, pk, sk, ct and ss.
WHOLE = [
    other | {"d": coins[:64], "z": coins[64:128], "msg": coins[128:]}
    for other in records_of("random-96.rsp")
    for coins in [other["random"]]
]
#: ML-KEM-512 records with NIST's seed, from which d, z and m were drawn in turn.
SEEDED = records_of("seed-drawn-d-z-m.rsp")[:2]
