"""Measure Spheres beside its peers, and print the tables of docs/benchmark.md.

Each case runs in a process of its own. Its time is the best of several runs, and its memory is the rise of
the process's peak over the first. It needs Linux, the bpy wheel, and the dependency group `benchmark`.
"""

import argparse
import json
import os
import sys
from functools import cache
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

import asset_cases
import cases
import data_cases
import descent_cases
import directing_cases
import figure_cases
import file_cases
import limit_cases
import live_cases
import picture_cases
import print_cases
import rebuild_cases
import round_cases
import sky_cases
import targets
import workloads
import world_cases
from measuring import Result, measure
from running import compare, run_case

SUBJECTS = (
    limit_cases,
    rebuild_cases,
    picture_cases,
    world_cases,
    directing_cases,
    sky_cases,
    descent_cases,
    asset_cases,
    file_cases,
    data_cases,
    figure_cases,
    print_cases,
    live_cases,
    round_cases,
)
CASES = cases.CASES | {name: case for each in SUBJECTS for name, case in each.CASES.items()}
TARGETS = targets.TARGETS + [target for each in SUBJECTS for target in each.TARGETS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the targets and cases whose title holds one of these")
    parser.add_argument("--chart", type=Path, metavar="FILE.png", help="draw departure against face count")
    parser.add_argument("--against", metavar="COMMIT", help="time each case beside that commit's")
    parser.add_argument("--case", help=argparse.SUPPRESS)
    parser.add_argument("--result", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.case:
        options.result.write_text(json.dumps(measure(CASES[options.case])))
        workloads.SCRATCH.cleanup()
        os._exit(0)  # some wheels crash in a normal exit
    if options.against:
        compare(
            options.against,
            (name for name in CASES if not options.words or any(word in name for word in options.words)),
        )
        return
    measured: dict[str, Result] = {}

    @cache
    def result(name: str) -> Result:
        measured[name] = run_case(name)
        return measured[name]

    print("| Case | Target | Measured | |\n|---|---|---|---|")
    for target in TARGETS:
        if not options.words or any(word.lower() in target.title.lower() for word in options.words):
            print(target.row(result), flush=True)
    for name in CASES:
        if not options.words or any(word in name for word in options.words):
            result(name)
    print("\n| Case | Faces | Time, ms | Peak, MB | Roundness | Area ratio |\n|---|--:|--:|--:|--:|--:|")
    for name in (name for name in CASES if name in measured):
        print(measured[name].row(name))
    if options.chart:
        from chart import draw

        draw(options.chart)


main()
