"""Every fault at every write and send that a clean run makes: `make faults`."""

import argparse
import sys
from typing import NamedTuple

from tests.faults import audit
from tests.faults.calls import READS, STALLS, TABLE_WRITES, Fault
from tests.faults.case import Case, Point, Story
from tests.faults.facts import gather
from tests.faults.report import report
from tests.faults.stage import open_stage
from tests.faults.stories import RECOVERIES, STORIES

WRITERS = {"chat", "tools", "approval", "deliver", "sweeper"}
REHEARSALS = 2
TRIES = 4
STALLS_AT_ONCE = 24  # each holds a process


class Cell(NamedTuple):
    story: Story
    point: Point
    fault: Fault

    def case(self):
        return Case(self.story, {self.point: self.fault}.get)


def discover(rehearsals, *, repeats=False):
    """The points of each story. One that an earlier story reached in the same way is left out."""
    known, points = set(), []
    for story in dict.fromkeys(case.story for case in rehearsals):
        for writes in _invocations([case for case in rehearsals if case.story == story]):
            calls = tuple(point.call for point in writes)
            for position, point in enumerate(writes, 1):
                # What a fault does to a payment depends on the writes after it, too.
                way = calls if point.call.function == "tools" else calls[:position]
                if repeats or (way, position) not in known:
                    points.append((story, point))
                known.add((way, position))
    return points


def _invocations(runs):
    # A call that only some runs make came from a race, and could not be counted on to come again.
    steady = set.intersection(*({point for each in run.invocations for point in each} for run in runs))
    mishaps = {point for point, _ in runs[0].fired}
    for points in runs[0].invocations:
        if mishaps.isdisjoint(points):
            yield [point for point in points if point in steady and point.call.operation not in READS]


def faults_at(call):
    # A stall in a queue's consumer, or in the sweeper, would hold up the recovery that should overtake it.
    if call.trigger in ("queue", "schedule"):
        return call.faults
    if call.operation == "Pay":
        return [*call.faults, Fault.STALL_BEFORE, Fault.STALL_AFTER]
    return [*call.faults, Fault.STALL_BEFORE] if call.operation in TABLE_WRITES else call.faults


def play(stage, cells):
    """Returns the cases played, and the cells whose fault never fired. A cell that missed is played again."""
    played = []
    for _ in range(TRIES):
        cases = {cell: cell.case() for cell in cells}
        stalls = [case for cell, case in cases.items() if cell.fault in STALLS]
        if others := [case for cell, case in cases.items() if cell.fault not in STALLS]:
            stage.play(others)
        for start in range(0, len(stalls), STALLS_AT_ONCE):
            stage.play(stalls[start : start + STALLS_AT_ONCE], at_once=STALLS_AT_ONCE)
        played += cases.values()
        cells = [cell for cell, case in cases.items() if (cell.point, cell.fault) not in case.fired]
        if cells:
            print(f"{len(cells)} faults did not fire, the first at {cells[0].story}: {cells[0].point.call}")
    return played, cells


def sabotaged_claim(points):
    """Without its condition, a late claim pays again. If the audit misses that, it proves nothing."""
    return next(
        Cell(story, point, Fault.SABOTAGE)
        for story, point in points
        if story.tool == "blind" and point.call.subject == "action=running"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--story", default="", help="only stories whose name/tool contains this")
    parser.add_argument("--repeats", action="store_true", help="also the points that stories share")
    parser.add_argument("--minutes", type=float, default=20, help="fail if it takes longer")
    options = parser.parse_args()
    with open_stage(tenants=25, minutes=options.minutes) as stage:
        rehearsals = stage.play([Case(story) for story in (STORIES + RECOVERIES) * REHEARSALS])
        points = discover(rehearsals, repeats=options.repeats)
        assert {point.call.function for _, point in points} == WRITERS
        chosen = [(story, point) for story, point in points if options.story in str(story)]
        cells = [Cell(story, point, fault) for story, point in chosen for fault in faults_at(point.call)]
        print(f"{len(STORIES + RECOVERIES)} stories, {len(chosen)} points, {len(cells)} cells", flush=True)
        played, missed = play(stage, [*cells, sabotaged_claim(points)])
        facts = gather(stage, rehearsals + played)

    controls = [each for each in facts if each.case.suffered([Fault.SABOTAGE])]
    held = report([each for each in facts if each not in controls])
    caught = any(any(audit.duplicate(each)) for each in controls)
    print(f"A claim without its condition was {'caught' if caught else 'NOT CAUGHT'} paying twice")
    for cell in missed:
        print(f"NEVER FIRED {cell.story}: {cell.point.call}: {cell.fault}")
    return held and caught and not missed


if __name__ == "__main__":
    sys.exit(not main())
