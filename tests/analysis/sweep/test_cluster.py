"""A real scheduler and two worker processes, all on loopback."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest

from eps_core.analysis.sweep import cluster
from eps_core.analysis.sweep.grid import Sweep
from eps_core.analysis.sweep.running import run_sweep
from eps_core.base.jobs import finish
from eps_core.base.problems import InputError
from eps_core.export.folder import Options
from eps_core.export.sweep import read_sweep, sweep_in_folder, write_sweep
from eps_core.files.experiment.examples import load_example

distributed = pytest.importorskip("distributed", reason='the "cluster" extra is not installed')

SWEEP = Sweep.of(replace(load_example("fig2c"), participants=200), "k2=0:4:20", "theta=0:1.1:12")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
PATIENCE = 180


class Loopback:
    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack
        self._deadline = time.monotonic() + PATIENCE
        path = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", str(path))
        while not (path.exists() and path.read_text().endswith("}")):
            self.in_time()
            time.sleep(0.05)
        self.address = json.loads(path.read_text())["address"]
        assert self.address.startswith("tcp://127.0.0.1:")
        options = ["--no-nanny", "--nthreads", "1", "--local-directory", str(folder)]
        self.workers = {
            name: self._start("worker", self.address, "--name", name, *options) for name in "ab"
        }
        self.client = distributed.Client(self.address, timeout=30, set_as_default=False)
        stack.callback(self.client.close, timeout=5)
        self.client.wait_for_workers(2, timeout=PATIENCE)

    def in_time(self):
        assert time.monotonic() < self._deadline, (self._folder / "log").read_text()

    def is_busy(self, name):
        workers = self.client.scheduler_info()["workers"]
        address = next(address for address in workers if workers[address]["name"] == name)
        return bool(self.client.processing()[address])

    def _start(self, role, *words):
        with (self._folder / "log").open("ab") as log:
            command = [sys.executable, "-m", "dask", role, *words, *LOOPBACK]
            process = subprocess.Popen(
                command, stdout=log, stderr=log, cwd=Path(__file__).parents[3]
            )
        self._stack.callback(process.wait, 30)
        self._stack.callback(process.kill)
        return process


def table_bytes(results, folder):
    finish(write_sweep(results, folder, Options(formats=())))
    return (folder / "sweep.csv").read_bytes()


def test_the_same_bytes_come_out_when_a_worker_or_the_scheduler_dies(tmp_path):
    expected = table_bytes(finish(run_sweep(SWEEP)), tmp_path / "here")
    with ExitStack() as stack:
        loopback, killed_at = Loopback(tmp_path, stack), []

        def kill_a_worker(progress):
            loopback.in_time()
            if not killed_at and progress.partial.cells and loopback.is_busy("a"):
                loopback.workers["a"].kill()
                killed_at.append(len(progress.partial.cells))

        job = sweep_in_folder(SWEEP, tmp_path / "there", scheduler=loopback.address)
        assert table_bytes(finish(job, kill_a_worker), tmp_path / "there") == expected
        assert 0 < killed_at[0] < SWEEP.size

        def kill_the_scheduler(progress):
            loopback.in_time()
            if progress.partial.cells:
                loopback.scheduler.kill()

        loopback.client.close()
        job = sweep_in_folder(SWEEP, tmp_path / "cut", scheduler=loopback.address)
        with pytest.raises(InputError, match="finished cells are kept"):
            finish(job, kill_the_scheduler)
    assert 0 < len(finish(read_sweep(tmp_path / "cut")).cells) < SWEEP.size
    resumed = finish(sweep_in_folder(SWEEP, tmp_path / "cut"))
    assert table_bytes(resumed, tmp_path / "cut") == expected


def test_an_unreachable_scheduler_is_named_and_leaves_no_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    with socket.socket() as reserved:  # bound but not listening, so it refuses connections
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(InputError, match=f"No Dask scheduler answered at {address}"):
            finish(sweep_in_folder(SWEEP, tmp_path / "out", scheduler=address))
    assert not (tmp_path / "out").exists()


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match='"cluster" extra'):
        finish(run_sweep(SWEEP, scheduler=""))
