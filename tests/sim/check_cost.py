"""What the simulator's checks cost: `python -m tests.sim.check_cost [PROGRAM...]`.

Each figure is the least CPU time of several tries, each in a process of its own. A first run
works out every instruction's plan, and a later one finds them ready.
"""

import multiprocessing
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import kyanite
from kyanite import sim
from kyanite.programs import find_program
from kyanite.programs.samples import sample_inputs

PROGRAMS = (
    *("ml-kem-768/decaps", "ml-kem-768/decaps-masked", "ml-dsa-65/sign", "ml-dsa-65/verify"),
    *("frodokem-640/encaps", "newhope-1024-cca/decaps", "saber/decaps", "qtesla-i/keygen"),
)
TRIES = 5
LATER_RUNS = 3


def seconds(image, inputs, checks):
    """Of the first run, and of the quickest after it."""
    times = []
    for _ in range(1 + LATER_RUNS):
        start = time.process_time()
        sim.run(image, inputs, seed=0, checks=checks)
        times.append(time.process_time() - start)
    return times[0], min(times[1:])


def apart(function, *arguments):
    """In a new process, whose caches no run has filled."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(function, *arguments).result()


def main(names):
    print("| Program | First run, ms | Speed lost | Later runs, ms | Speed lost |")
    print("|---|--:|--:|--:|--:|")
    for name in names:
        job = kyanite.load(name), apart(sample_inputs, find_program(name))
        tries = [[apart(seconds, *job, checks) for checks in (False, True)] for _ in range(TRIES)]
        cells = []
        for run in (0, 1):
            off, on = (min(each[checks][run] for each in tries) for checks in (False, True))
            cells += [f"{1000 * on:.1f}", f"{1 - off / on:.0%}"]
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or PROGRAMS)
