"""Thousands of actions over many tenants, with random faults: `make soak`."""

import argparse
import sys
import time
from collections import Counter
from random import Random

from tests.faults.calls import READS
from tests.faults.case import Case
from tests.faults.facts import gather
from tests.faults.report import report
from tests.faults.stage import open_stage
from tests.faults.stories import RACES, STORIES

WAVE = 500  # cases played side by side
WRITE_ODDS, READ_ODDS = 0.04, 0.005
MOST_FAULTS = 3  # in one case: a turn that fails five times is given up, by design


def random_case(random):
    seed = random.random()

    def plan(point):
        # Seeded by the point, so that the order in which processes happen to run changes no draw.
        dice = Random(f"{seed} {point}")
        odds = READ_ODDS if point.call.operation in READS else WRITE_ODDS
        if len(case.fired) < MOST_FAULTS and dice.random() < odds:
            return dice.choice(point.call.faults)
        return None

    case = Case(random.choice(STORIES + RACES), plan, hasty=random.random() < 0.5)
    return case


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=5000, help="play at least this many")
    parser.add_argument("--tenants", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--minutes", type=float, default=90, help="fail if it takes longer")
    options = parser.parse_args()
    random, started = Random(options.seed), time.monotonic()
    cases, actions = [], 0
    with open_stage(tenants=options.tenants, minutes=options.minutes) as stage:
        while actions < options.actions:
            cases += stage.play([random_case(random) for _ in range(min(WAVE, options.actions - actions))])
            actions = sum(len(case.expected) for case in cases)
            print(f"{actions:,} actions after {time.monotonic() - started:.0f} s", flush=True)
            if any(case.complaint for case in cases):
                break
        facts = gather(stage, cases)
    stories = Counter(case.story.tell.__name__ for case in cases)
    print(f"Seed {options.seed}: {len(cases):,} cases over {options.tenants} tenants, {dict(stories)}")
    return report(facts)


if __name__ == "__main__":
    sys.exit(not main())
