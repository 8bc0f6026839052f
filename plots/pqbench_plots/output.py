"""Where the commands write: one file that is never replaced unasked, or a folder of figures."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .errors import UsageError, printable
from .results import Results

if TYPE_CHECKING:
    from .sheet import Picture

LONGEST_STEM = 200


def check_target(output: Path, files: Sequence[Results], force: bool) -> None:
    if output.is_dir():
        raise UsageError(f"{output} is a folder; -o takes the name of a file")
    if output.is_file():
        if any(output.samefile(results.path) for results in files):
            raise UsageError(f"{output} is one of the result files")
        if not force:
            raise UsageError(f"{output} exists; --force overwrites it")


def write_file(output: Path, text: str) -> None:
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(text, encoding="utf-8")
    print(printable(output))


def safe_stem(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")[:LONGEST_STEM]


class Folder:
    """Prints the path of each file that it writes, and counts those that were there before."""

    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_dir():
            raise UsageError(f"{path} is a file; -o takes the name of a folder")
        self.path = path
        self.written: set[Path] = set()
        self.copies: Counter[Path] = Counter()
        self.replaced = 0

    def save_picture(self, name: str, picture: "Picture") -> None:
        picture.save_png(self.claim(name, "png"))
        picture.save_pdf(self.claim(name, "pdf"))
        self.save_text(name, "csv", picture.csv)

    def save_text(self, name: str, extension: str, text: str) -> None:
        self.claim(name, extension).write_text(text, encoding="utf-8")

    def claim(self, name: str, extension: str) -> Path:
        """The name may come from a result file, so it is made safe, and then unique."""
        stem = safe_stem(name)
        path = first = self.path / f"{stem}.{extension}"
        while path in self.written:
            self.copies[first] += 1
            path = self.path / f"{stem}-{self.copies[first] + 1}.{extension}"
        self.path.mkdir(parents=True, exist_ok=True)
        self.written.add(path)
        self.replaced += path.exists()
        print(printable(path))
        return path
