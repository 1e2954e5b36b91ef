"""The long run: PYTHONPATH=tests STET_ROUNDS=100000 python -m properties gate

It prints tallies and the first failing seeds. With seeds after the property's name, it shows those rounds in full.
"""

import argparse
import os
import sys
from concurrent.futures import ProcessPoolExecutor

from properties import following, gate, turns
from properties.rounds import driving, play_all, report, seeds_from_environment

PROPERTIES = {"gate": gate, "following": following, "turns": turns}
# An undo reads the whole history, so a long one would take most of the time.
ROUNDS_IN_A_WORKSPACE = 200


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("property", choices=PROPERTIES)
    parser.add_argument("seeds", nargs="*", type=int)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    checked, jobs = PROPERTIES[arguments.property], arguments.jobs
    if arguments.seeds:
        with driving() as driver:
            for seed in arguments.seeds:
                print(checked.play(seed, driver))
        return 0
    seeds = seeds_from_environment()
    count = max(jobs, len(seeds) // ROUNDS_IN_A_WORKSPACE)
    shares = [seeds[share::count] for share in range(count)]
    with ProcessPoolExecutor(jobs) as pool:
        rounds = [each for share in pool.map(play_all, [checked.play] * count, shares) for each in share]
    print(report(rounds))
    return 0 if checked.holds(rounds) else 1


if __name__ == "__main__":
    sys.exit(main())
