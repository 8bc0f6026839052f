"""The tree is as docs/architecture.md draws it."""

import re
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FOLDERS = ("base", "kernels", "runtime", "schemes", "library", "kat", "harness", "cli")
SUFFIXES = (".hpp", ".cpp", ".cu")

#: What each box stands on. It may include those, and all that they may.
BELOW = {
    "base": [],
    "hw": ["base"],
    "kernels": ["hw"],
    "runtime": ["hw"],
    "specs": ["base"],
    "gpu": ["kernels", "runtime", "specs"],
    "reference": ["specs"],
    "kat": ["reference"],
    "harness": ["kat", "runtime", "kernels", "include"],
    "library": ["kernels", "runtime", "specs", "include"],
    "include": [],
    "cli": ["harness"],
}

#: The first that matches gives a file's box.
BOXES = [
    (r"kernels/hw/", "hw"),
    (r"schemes/\w+/reference/", "reference"),
    (r"schemes/(\w+/gpu/|.*\.cu$|registry\.hpp|released_names\.hpp)", "gpu"),
    (r"schemes/", "specs"),
]

#: Libraries, and the lowest boxes that may see them.
LIBRARIES = {
    "openssl/": {"reference"},
    "fmt/": {"base", "kat", "harness", "cli"},
    "nlohmann/": {"base", "kat", "harness", "cli"},
    "zlib.h": {"kat"},
    "CLI/": {"cli"},
    "nanobind/": {"library"},
}

#: All that device code may take from the standard library: nothing that allocates.
DEVICE_HEADERS = {
    *("algorithm", "array", "atomic", "bit", "cmath", "concepts", "cstddef", "cstdint"),
    *("initializer_list", "numeric", "source_location", "type_traits", "utility", "mma.h"),
}
#: The emulator itself is host code, which no kernel includes.
HOST_SIDE = r"kernels/hw/emulated/(emulator\.|fiber|\w+\.cpp)"


def box_of(path):
    found = (box for pattern, box in BOXES if re.match(pattern, path))
    return next(found, path.split("/")[0])


def reachable(box):
    return {box}.union(*map(reachable, BELOW[box]))


def wrong_includes(path, text):
    box = box_of(path)
    wrong = [
        name
        for name in re.findall(r'^\s*#\s*include\s*"(.+?)"', text, re.MULTILINE)
        if ".." in name or box_of(name) not in reachable(box)
    ]
    is_device_code = path.startswith("kernels/") and not re.match(HOST_SIDE, path)
    for name in re.findall(r"^\s*#\s*include\s*<(.+?)>", text, re.MULTILINE):
        users = next((boxes for start, boxes in LIBRARIES.items() if name.startswith(start)), {box})
        is_ours = name.startswith(tuple(f"{folder}/" for folder in FOLDERS))
        if box not in users or is_ours or (is_device_code and name not in DEVICE_HEADERS):
            wrong.append(name)
    return wrong


def sources(*folders):
    paths = (path for folder in folders for path in (ROOT / folder).rglob("*"))
    return [path.relative_to(ROOT) for path in paths if path.suffix in SUFFIXES]


def test_every_include_points_down():
    found = {
        path: wrong_includes(str(path), (ROOT / path).read_text()) for path in sources(*FOLDERS)
    }
    assert len(found) > 200
    assert {path: names for path, names in found.items() if names} == {}


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("runtime/plan.cpp", '"harness/check/checker.hpp"'),
        ("runtime/plan.cpp", "<harness/check/checker.hpp>"),
        ("runtime/plan.cpp", '"base/../cli/table.hpp"'),
        ("runtime/plan.cpp", '"kernels/hash/sponge.hpp"'),
        ("schemes/saber/gpu/pipelines.cu", '"schemes/saber/reference/kem.hpp"'),
        ("schemes/saber/gpu/pipelines.cu", "<openssl/evp.h>"),
        ("schemes/saber/reference/kem.cpp", '"kernels/poly.hpp"'),
        ("kat/fit/trial.cpp", '"runtime/catalogue.hpp"'),
        ("kernels/poly.hpp", '"runtime/stage.hpp"'),
        ("kernels/poly.hpp", "<vector>"),
        ("library/choice.cpp", '"harness/tune/tuned_file.hpp"'),
        ("library/choice.cpp", '"schemes/mlkem/reference/kem.hpp"'),
        ("library/choice.cpp", "<nlohmann/json.hpp>"),
        ("base/text.cpp", '"kernels/hw/kernel.hpp"'),
    ],
)
def test_an_include_that_points_the_wrong_way_is_found(path, name):
    assert wrong_includes(path, f"#include {name}\n") == [name[1:-1]]


def counts_bits_at_run_time(line):
    code = line.partition("//")[0]
    return "constexpr" not in code and bool(
        re.search(r"std::(popcount|count[lr]_|has_single_bit)", code)
    )


def test_no_kernel_counts_bits_by_the_standard_library():
    """nvcc miscompiles some of those calls, and the emulator cannot show it."""
    assert counts_bits_at_run_time("sample(std::countr_zero(columns));")
    assert [
        (path, line)
        for path in map(str, sources("kernels", "schemes", "library"))
        if box_of(path) in ("kernels", "gpu") or path.endswith(".cu")
        for line in (ROOT / path).read_text().splitlines()
        if counts_bits_at_run_time(line)
    ] == []


def test_each_box_is_a_cmake_target():
    text = "".join((ROOT / f"cmake/{name}.cmake").read_text() for name in ("layers", "library"))
    # `batch` is the shared library, which is made of the box `library`.
    assert set(re.findall(r"_library\(pqbench_(\w+)", text)) == {*BELOW, "batch"} - {"include"}


def test_no_folder_holds_over_25_sources():
    counts = Counter(path.parent for path in sources(*FOLDERS, "tests"))
    assert {folder: count for folder, count in counts.items() if count > 25} == {}
