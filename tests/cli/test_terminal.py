"""Text from files, plug-ins and the command line cannot steer the terminal."""

import json
import os
import pty
import subprocess
import unicodedata

import pytest
from conftest import BUILD

# ESC, BEL, CR, LF, DEL, the C1 control CSI, a right-to-left override, and a letter that must stay.
TEXT = "\x1b[2J\a\r\n\x7f\x9b\u202eé"
SHOWN = r"\x1b[2J\x07\x0d\x0a\u007f\u009b\u202eé"
DECLINES = (
    f"sweep --plugin {BUILD}/lib/test-plugins/unruly.so --backend cpu --scheme toy "
    "--implementation unruly"
)
ENVIRONMENT = os.environ | {"UNRULY": "run:declines", "UNRULY_REASON": TEXT}
SMALL = "sweep --backend cpu --scheme kyber-512 --op ntt --batch 1 --timeout 0"


def printed(program, words, *more, code):
    """Both streams, which must be UTF-8 with no control character but the ends of lines."""
    command = program.command(words, *more)
    done = subprocess.run(command, cwd=program.folder, env=ENVIRONMENT, capture_output=True)
    assert done.returncode == code, done.stderr
    streams = done.stdout.decode(), done.stderr.decode()
    assert {c for c in "".join(streams) if unicodedata.category(c) in ("Cc", "Cf")} == {"\n"}
    return streams


def test_a_reason_is_text_in_the_table_and_keeps_its_meaning_in_json(faulty):
    table, _ = printed(faulty, DECLINES, code=2)
    assert f"[1] the plug-in says: {SHOWN}\n" in table
    document, _ = printed(faulty, f"{DECLINES} -o -", code=2)
    assert json.loads(document)["results"][0]["reason"] == f"the plug-in says: {TEXT}"


def test_a_config_key_is_text(pqbench):
    pqbench.write("c.json", {TEXT: 1})
    assert f"unknown key '{SHOWN}'" in printed(pqbench, "sweep --config c.json", code=2)[1]


@pytest.mark.parametrize(
    ("words", "code"),
    [(f"{SMALL} -o", 0), ("merge -o -", 2), ("verify", 2), ("list --plugin", 2), ("list --op", 2)],
)
def test_a_file_name_or_an_argument_is_text(pqbench, words, code):
    assert SHOWN in printed(pqbench, words, TEXT, code=code)[1]


@pytest.mark.parametrize(
    "name", [b"\x9b", b"\xff", b"\xc0\x9b", b"\xe2\x82", b"\xed\xa0\x80", b"\xf4\x90\x80\x80"]
)
def test_bytes_that_are_not_utf_8_are_text(pqbench, name):
    _, message = printed(pqbench, "merge -o -", os.fsdecode(name), code=2)
    assert "".join(f"\\x{byte:02x}" for byte in name) in message


def test_a_row_that_is_read_back_is_text(pqbench):
    pqbench.run(f"{SMALL} -o run.json")
    document = pqbench.read("run.json")
    document["results"][0]["method"] = TEXT
    pqbench.write("run.json", document)
    assert SHOWN in printed(pqbench, f"{SMALL} -o run.json --resume", code=0)[0]
    assert SHOWN in printed(pqbench, "merge run.json run.json -o -", code=2)[1]


def test_the_progress_bar_keeps_its_own_escapes(pqbench):
    ours, theirs = pty.openpty()
    subprocess.run(pqbench.command(f"{SMALL} -o run.json"), cwd=pqbench.folder, stderr=theirs)
    assert b"\r\x1b[K[####################] 1/1" in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
