"""What the simulator's checks cost: `python -m tests.sim.check_cost [--count] [PROGRAM...]`.

It takes the least CPU time of many tries, or with `--count` lets Valgrind count the host's machine
instructions, which other work on the machine cannot disturb. The first run of an image plans each
instruction and its checks, and later runs find that done.
"""

import os
import pickle
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import kyanite
from kyanite import sim
from kyanite.programs import find_program
from kyanite.programs.samples import sample_inputs
from kyanite.sim.checks import steps

PROGRAMS = ("ml-kem-768/decaps", "ml-dsa-65/sign", "newhope-1024-cca/decaps", "frodokem-640/encaps")
SECONDS = 10  # for each program


def forget_all():
    steps._known.clear()
    for name, module in list(sys.modules.items()):
        if name.startswith(("kyanite.sim", "kyanite.isa")):
            for value in vars(module).values():
                getattr(value, "cache_clear", lambda: None)()


def four_runs(job, clock):
    """The cost of a first and of a later run without the checks, and then with them."""
    for checks in (False, True):
        forget_all()
        for _ in range(2):
            start = clock()
            sim.run(*job, seed=0, checks=checks)
            yield clock() - start


def timed(job):
    tries, end = [], time.process_time() + SECONDS
    while time.process_time() < end:
        tries.append(list(four_runs(job, time.process_time)))
    return [min(each) for each in zip(*tries, strict=True)]


def counted(jobs):
    """Callgrind starts a new count at each call of `getppid`, which serves as the clock."""
    with tempfile.TemporaryDirectory() as folder:
        tool = ["valgrind", "-q", "--tool=callgrind", "--dump-before=getppid"]
        command = [*tool, f"--callgrind-out-file={folder}/n", sys.executable, __file__, "--marked"]
        one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        subprocess.run(command, input=pickle.dumps(jobs), env=one_thread, check=True)
        dumps = [Path(folder, f"n.{2 * run + 2}").read_text() for run in range(4 * len(jobs))]
    counts = [int(re.search(r"^totals: (\d+)", dump, re.MULTILINE)[1]) for dump in dumps]
    return [counts[first : first + 4] for first in range(0, len(counts), 4)]


def marked(jobs):
    sim.run(*jobs[0], seed=0)  # NumPy and hashlib have first runs of their own.
    for job in jobs:
        list(four_runs(job, os.getppid))


def main(arguments):
    names = [each for each in arguments if each != "--count"] or PROGRAMS
    jobs = [(kyanite.load(name), sample_inputs(find_program(name))) for name in names]
    costs = counted(jobs) if "--count" in arguments else map(timed, jobs)
    print("| Program | Speed lost in the first run | In later runs |\n|---|--:|--:|")
    for name, (first, later, first_checked, later_checked) in zip(names, costs, strict=True):
        print(f"| `{name}` | {1 - first / first_checked:.0%} | {1 - later / later_checked:.0%} |")


if __name__ == "__main__":
    if sys.argv[1:] == ["--marked"]:
        marked(pickle.load(sys.stdin.buffer))
    else:
        main(sys.argv[1:])
