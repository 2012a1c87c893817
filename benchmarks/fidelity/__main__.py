"""Measures how much of a task reaches the next model. The models are scripted."""

import argparse
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.fidelity import needle, playing, report, staged, story
from benchmarks.fidelity.playing import BATON, BATON_WITH_NOTES, Play


def parse_options():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fidelity", description=__doc__)
    add = parser.add_argument
    add("--quick", action="store_true", help="real hooks, but no host and no context-mode")
    add("--only", nargs="+", default=[], metavar="WORD", help="plays that match every word: a story, set, "
        "language, host, ending, notes, no-notes, peer or needle; a,b means either")  # fmt: skip
    add("--handoffs", type=int, choices=playing.SCORED_HANDOFFS, help="chain every story this far")
    add("--seed", type=int, default=0, help="for the needles' places and chatter")
    add("--jobs", type=int, default=2, help="plays at a time")
    add("--misses", action="store_true", help="list what Baton lost")
    add("--briefs", type=Path, metavar="DIR", help="write what each receiver was given")
    add("--output", type=Path, metavar="FILE", help="write the results as JSON")
    return parser.parse_args()


def is_wanted(options, *labels):
    return all(set(word.split(",")) & set(labels) for word in options.only)


def plans(options):
    stories = story.load_all()
    # Chains are slow, so by default only the shortest story of each set and language gets one.
    by_length = sorted(stories, key=lambda each: -len(each.turns))
    chained = {(each.set, each.language): each.name for each in by_length}.values()
    for each in stories:
        handoffs = options.handoffs or (max(playing.SCORED_HANDOFFS) if each.name in chained else 1)
        for label, carrier in (("no-notes", BATON), ("notes", BATON_WITH_NOTES)):
            if is_wanted(options, each.name, each.set, each.language, each.host, each.ending, label):
                yield Play(each, carrier, handoffs, each.ending)


def play_story(theatre, plan, folder):
    with theatre(plan, folder) as opened:
        return playing.play(plan, opened)


def run(options, scratch):
    longest_first = sorted(plans(options), key=lambda plan: -plan.handoffs)
    jobs = [partial(play_story, staged.theatre, plan) for plan in longest_first]
    for each in needle.load_all(options.seed):
        if is_wanted(options, each.name, needle.SET, each.language):
            jobs.append(partial(needle.play, each))
    with ThreadPoolExecutor(options.jobs) as pool:
        played = pool.map(lambda job: job(Path(tempfile.mkdtemp(dir=scratch))), jobs)
        return [result for results in played for result in results]


def main():
    options = parse_options()
    with tempfile.TemporaryDirectory() as scratch:
        results = run(options, Path(scratch))
    if not results:
        sys.exit("Nothing matches --only.")
    rows = report.summarise(results)
    if options.misses:
        report.print_misses(results)
        report.print_kinds(rows)
    report.print_tables(rows)
    if options.briefs:
        report.write_briefs(results, options.briefs)
    if options.output:
        report.write_json(results, rows, options.output, quick=options.quick, seed=options.seed)
    faults = [f"{each.story} ({each.carrier}): {fault}" for each in results for fault in each.faults]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
