"""`limits`, `profile`, clocks and energy."""

import csv
import json
import os
import re
import shutil
import subprocess

import pytest
from conftest import BUILD, machine, validate

ONE = "--scheme ml-kem-768 --op encaps --method butterfly --batch 4096"


def with_fake_nvml(pqbench, ailment, words=""):
    path = f"{BUILD / 'fake-nvml'}:{os.environ.get('LD_LIBRARY_PATH', '')}"
    environment = {**os.environ, "LD_LIBRARY_PATH": path, "FAKE_NVML": ailment}
    done = pqbench.run(f"sweep -o - --timeout 0.2 {ONE} --batch 64 {words}", env=environment)
    return json.loads(done.stdout)["results"], done.stderr


@pytest.mark.parametrize("words", ["limits", f"profile {ONE}", f"profile {ONE} --ncu"])
def test_with_no_gpu_they_say_so(pqbench, words):
    if machine()["devices"]:
        pytest.skip("there is a GPU")
    assert "no NVIDIA GPU" in pqbench.run(words, code=3).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--scheme saber --op encaps", "one configuration, and these axes give 4"),
        (f"{ONE} --backend emulator", "for the cuda back end"),
        (f"{ONE} -o report", "requires --ncu"),
        (f"{ONE} --ncu -o taken", "taken.ncu-rep exists"),
        (f"{ONE} --ncu -o nowhere/report", "cannot write"),
    ],
)
def test_profile_refuses_before_it_runs_anything(pqbench, words, message):
    (pqbench.folder / "taken.ncu-rep").write_text("earlier")
    assert message in pqbench.run(f"profile {words}", code=2).stderr
    assert (pqbench.folder / "taken.ncu-rep").read_text() == "earlier"


def test_off_the_gpu_there_is_no_limit_and_no_energy(pqbench):
    done = pqbench.run("sweep -o - --backend cpu --scheme saber --op keygen --batch 1 --energy")
    (row,) = json.loads(done.stdout)["results"]
    assert [row[key] for key in ("limit_ops_per_s", "bound", "joules_per_op")] == [None] * 3
    assert done.stderr.count("no energy counter") == 1


def test_no_row_passes_its_limit_and_the_simplest_come_close(pqbench, cuda):
    document = pqbench.sweep("--scheme saber,kyber-512 --op matvec,ntt,encaps")
    validate(document)
    shares = {}
    for row in document["results"]:
        share = row["ops_per_s"] / row["limit_ops_per_s"]
        shares[row["bound"]] = max(share, shares.get(row["bound"], 0))
    assert max(shares.values()) < 1.25
    # Which peak bounds a row, and how near it comes, depends on the GPU.
    if document["device"]["compute_capability"] == "9.0":
        assert all(0.5 < shares[bound] < 1.01 for bound in ("keccak", "memory", "integer", "dp2a"))
    ceilings = json.loads(pqbench.run("limits --json").stdout)["ceilings"]
    assert ceilings == pytest.approx(document["device"]["ceilings"], rel=0.25)


def test_signing_keeps_under_its_limit_and_its_rate_at_any_batch(pqbench, cuda):
    rows = pqbench.rows("--scheme ml-dsa-65 --op sign --method 3-phase --batch 1,8,1021,auto")
    assert [(row["status"], "few-inputs" in row["doubts"]) for row in rows] == [
        ("ok", has_few) for has_few in (True, True, False, False)
    ]
    assert rows[-1]["ops_per_s"] < rows[-1]["limit_ops_per_s"]


def test_a_limit_that_would_not_name_the_real_bound_is_left_out(pqbench, cuda):
    for row in pqbench.rows("--scheme frodokem-640-aes,lac-128 --op keygen --batch 64"):
        assert (row["status"], row["limit_ops_per_s"], row["bound"]) == ("ok", None, None)


def test_the_first_configuration_takes_as_long_as_the_same_one_last(pqbench, cuda):
    words = "--scheme kyber-512 --op ntt --method butterfly --batch 65536"
    first, *_, last = pqbench.rows(f"{words} --block 256 --grid 2sm,1,7,{2 * sm_count()}")
    assert first["grid"] == last["grid"]
    assert first["median_ns"] == pytest.approx(last["median_ns"], rel=0.05)


def test_the_gpu_is_named_down_to_its_uuid(pqbench, cuda):
    document = pqbench.sweep(ONE)
    device = document["device"]
    listed = subprocess.check_output(["nvidia-smi", "-L"], text=True)
    assert f"(UUID: {device['uuid']})" in listed
    assert document["results"][0]["gpu_uuid"] == device["uuid"]
    assert re.fullmatch(
        r"[\d.]+ [\da-fA-F:.]+", f"{device['driver_release']} {device['pci_address']}"
    )


def sm_count():
    return machine()["devices"][0]["sm_count"]


def test_a_gpu_stuck_at_its_idle_clock_is_measured_and_said_to_be_throttled(pqbench, cuda):
    rows, _ = with_fake_nvml(pqbench, "idling")
    assert [(row["throttled"], row["sm_clock_mhz"]) for row in rows] == [(True, 210)] * 2


def test_with_nvml_denied_the_fields_are_null_with_one_notice(pqbench, cuda):
    rows, notices = with_fake_nvml(pqbench, "denied", "--energy")
    assert {row["status"] for row in rows} == {"ok"}
    assert {row[key] for row in rows for key in ("throttled", "sm_clock_mhz", "joules_per_op")} == {
        None
    }
    assert notices.count("NVML") == 1


def test_energy_is_power_over_rate(pqbench, cuda):
    (row, _), _ = with_fake_nvml(pqbench, "none", "--energy")
    assert row["joules_per_op"] == pytest.approx(100 / row["ops_per_s"], rel=0.25)


def test_ncu_sees_the_measured_launches_alone_each_in_its_range(pqbench, cuda):
    if shutil.which("ncu") is None:
        pytest.skip("there is no ncu on the PATH")
    done = pqbench.run(f"profile {ONE} --ncu --ncu-option=--section=LaunchStats -o report")
    stages = [line.split()[0] for line in done.stdout.split("\n\n")[0].splitlines()[1:]]
    command = ["ncu", "--import", pqbench.folder / "report.ncu-rep", "--csv", "--page", "raw"]
    _, _, *kernels = csv.reader(subprocess.check_output(command, text=True).splitlines())
    assert len(kernels) == len(stages) == 5
    assert all(stage in " ".join(kernel) for stage, kernel in zip(stages, kernels, strict=True))


def test_ncu_explains_each_stage(pqbench, cuda):
    if shutil.which("ncu") is None:
        pytest.skip("there is no ncu on the PATH")
    times, counters = pqbench.run(f"profile {ONE} --ncu").stdout.split("\n\n")
    heading, *lines = (re.split(" {2,}", line) for line in counters.splitlines())
    wanted = ["stage", "time", "registers", "occupancy", "busiest unit", "memory", "main stall"]
    assert heading == wanted
    assert [line[0] for line in lines] == [line.split()[0] for line in times.splitlines()[1:]]
    assert "-" not in [cell for line in lines for cell in line]


def test_ncu_takes_a_plugin(faulty, cuda):
    if shutil.which("ncu") is None:
        pytest.skip("there is no ncu on the PATH")
    plugin = f"--plugin {BUILD / 'lib/test-plugins/streams.so'} --implementation streams"
    done = faulty.run(f"profile {plugin} --scheme toy --method in-order --ncu")
    assert "increment" in done.stdout.splitlines()[-1]


def test_with_counters_denied_there_are_stage_times_and_advice(pqbench, cuda):
    ncu = pqbench.folder / "ncu"
    ncu.write_text("#!/bin/sh\necho '==ERROR== ERR_NVGPUCTRPERM'\nexit 1\n")
    ncu.chmod(0o755)
    environment = {**os.environ, "PATH": f"{pqbench.folder}:{os.environ['PATH']}"}
    done = pqbench.run(f"profile {ONE} --ncu", code=3, env=environment)
    assert re.search(r"^encrypt .* [\d.]+ us$", done.stdout, re.MULTILINE)
    assert "NVreg_RestrictProfilingToAdminUsers=0" in done.stderr
