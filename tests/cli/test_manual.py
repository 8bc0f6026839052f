"""The manual's examples print what it shows, and its links lead somewhere."""

import re
import shlex
import subprocess

import pytest
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# What these print depends on the machine.
MEASURING = {"info", "limits", "profile", "sweep", "tune"}


def examples():
    for page in PAGES:
        folder = "."
        for language, block in FENCED.findall(page.read_text()):
            for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
                assert language == "console", f"{page}: {example}"
                command, *shown = example.rstrip("\n").split("\n")
                program, *words = shlex.split(command)
                if program == "cd":
                    (folder,) = words
                else:
                    yield folder, words, shown


def measures(words):
    return words[0] in MEASURING and not {"--dry-run", "emulator"} & set(words)


def cases(measuring):
    """A command that several pages show runs once."""
    outputs = {}
    for folder, words, shown in examples():
        if measures(words) == measuring:
            outputs.setdefault((folder, *words), []).append(shown)
    return [
        pytest.param(folder, words, versions, id=" ".join(words))
        for (folder, *words), versions in outputs.items()
    ]


def run(pqbench, folder, words):
    for name in ("results", "tests"):
        (pqbench.folder / name).symlink_to(ROOT / name)
    command = [pqbench.path, *words]
    return subprocess.run(
        command, cwd=pqbench.folder / folder, capture_output=True, text=True, timeout=600
    )


def anchors(page):
    titles = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize(("folder", "words", "versions"), cases(measuring=False))
def test_an_example_prints_what_the_manual_shows(pqbench, folder, words, versions):
    done = run(pqbench, folder, words)
    # A line of three dots stands for any number of lines.
    for shown in versions:
        pattern = "".join("(?:.*\n)*?" if x == "..." else f"{re.escape(x)}\n" for x in shown)
        assert re.fullmatch(pattern, done.stdout or done.stderr), done.stdout + done.stderr


@pytest.mark.parametrize(("folder", "words", "versions"), cases(measuring=True))
def test_an_example_that_measures_has_flags_that_exist(pqbench, folder, words, versions):
    known = pqbench.run(f"{words[0]} --help").stdout
    assert {word for word in words if word.startswith("-")} <= set(re.findall(r"-[\w-]+", known))
    assert all(versions)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    prose = FENCED.sub("", page.read_text())
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
