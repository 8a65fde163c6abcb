"""Runs and times processes for the suites."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Union

ROOT = Path(__file__).resolve().parents[2]
WELKIN = Path(os.environ.get("WELKIN", ROOT / "build/welkin")).resolve()

Word = Union[str, Path]


@dataclass
class Timing:
    cpu_s: float
    wall_s: float
    peak_mb: float
    output: str

    def __str__(self) -> str:
        return f"{self.cpu_s:.2f} s, {self.peak_mb:.0f} MB"


@dataclass
class Bench:
    folder: Path
    peers: Optional[Path]
    runs: int
    references: Optional[Path]
    cases: list[str]

    def once(self, *command: Word, statuses: tuple[int, ...] = (0,)) -> Timing:
        """Runs a command in the scratch folder, and stops the benchmark if it fails."""
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
            start_s = time.perf_counter()
            process = subprocess.Popen(command, cwd=self.folder, stdout=out, stderr=err)
            _, status, usage = os.wait4(process.pid, 0)
            wall_s = time.perf_counter() - start_s
            process.returncode = os.waitstatus_to_exitcode(status)
            out.seek(0)
            err.seek(0)
            if process.returncode not in statuses:
                sys.exit(f"{command[0]} failed:\n{err.read()}")
            return Timing(usage.ru_utime + usage.ru_stime, wall_s, usage.ru_maxrss * 1024 / 1e6,
                          out.read())

    def best(self, *command: Word, statuses: tuple[int, ...] = (0,)) -> Timing:
        """The run with the least CPU time: other work on the machine only ever adds to it."""
        return min((self.once(*command, statuses=statuses) for _ in range(self.runs)),
                   key=lambda timing: timing.cpu_s)

    def peer_file(self, name: str) -> Optional[Path]:
        if self.peers is None:
            print(f"skipped {name}: no --peers folder", file=sys.stderr)
            return None
        return self.peers / name


def row(job: str, ours: object, against: object = "", ratio: Optional[float] = None) -> None:
    shown = "" if ratio is None else f"{ratio:.3g}x" if ratio < 1000 else f"{ratio:.0f}x"
    print(f"| {job} | {ours} | {against} | {shown} |", flush=True)
