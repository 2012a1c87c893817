"""Times several kinds of work in shuffled rounds, so that the machine's moods fall on all alike."""

import os
import random
import resource
import statistics
import subprocess
import sys
import time

PYTHON = os.path.realpath(sys.executable)
clock = time.perf_counter


def childrens_cpu():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def timed(command, payload=b"", **options):
    started = clock()
    done = subprocess.run(command, input=payload, capture_output=True, check=True, **options)
    return clock() - started, done.stdout


def bare_python():
    return timed([PYTHON, "-I", "-S", "-c", "pass"])[0]


def medians(cases, rounds):
    """Each case is a function that returns the seconds that count. The first round warms the caches."""
    samples, order = {name: [] for name in cases}, list(cases)
    for number in range(rounds + 1):
        random.Random(number).shuffle(order)
        for name in order:
            samples[name].append(cases[name]())
    return {name: statistics.median(times[1:]) for name, times in samples.items()}
