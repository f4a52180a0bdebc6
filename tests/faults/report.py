"""The figures of a run."""

from collections import Counter

from tests.faults.audit import CHECKS, violations


def report(all_facts):
    """Print the figures, and return whether every promise held."""
    found = [violation for facts in all_facts for violation in violations(facts)]
    for name, finding in found[:50]:
        print(f"{name.upper()} {finding}")
    actions = [action for facts in all_facts for action in facts.actions]
    _tally("Faults", [fault for facts in all_facts for _, fault in facts.case.fired])
    _tally("Faults by function", [point.call.function for f in all_facts for point, _ in f.case.fired])
    for tool in sorted({action.tool for action in actions}):
        _tally(f"Actions of `{tool}`", [action.status for action in actions if action.tool == tool])
    unknown = [f.landed(action) for f in all_facts for action in f.actions if action.status == "unknown"]
    _tally("Unknown", ["landed" if landed else "did not land" for landed in unknown])
    print(f"{len(actions):,} actions, {sum(len(facts.payments) for facts in all_facts):,} effects")
    names = Counter(name for name, _ in found)
    print(", ".join(f"{names[check.__name__]} {check.__name__.replace('_', ' ')}" for check in CHECKS))
    return not found


def _tally(title, things):
    parts = ", ".join(f"{times:,} {name}" for name, times in Counter(things).most_common())
    print(f"{title}: {len(things):,} ({parts})")
