"""Matches a claim to the actions that it could be about."""

import re
from collections.abc import Sequence

from sayso.turn.claims.claim import Claim
from sayso.turn.claims.evidence import Ability, Deed, Evidence
from sayso.turn.claims.particulars import Particular, contradict
from sayso.turn.claims.verbs import FINISHING, KINDS, WRITES, Fit, fit, kinds
from sayso.turn.claims.words import stems

EVERY = re.compile(r"\b(?:both|all(?! set| done)|everything|everyone|each|the two)\b", re.IGNORECASE)
SEVERAL = re.compile(r"\b(?:have been|(?<!you )are|were|them)\b", re.IGNORECASE)
NAME = re.compile(r"\b(?:to|with|for|Dr\.?|emailed|texted|invited) (?!Dr\b)([A-Z][a-z]+)\b(?<!day)(?! \d)")

Mark = str | Particular


class Match:
    def __init__(self, claim: Claim, evidence: Evidence) -> None:
        self.claim, self.evidence = claim, evidence
        self.marks: set[Mark] = {*(claim.words - WRITES - FINISHING), *claim.particulars}
        fitting = [deed for deed in evidence.deeds if self._fit(deed)]
        self.failures = [deed for deed in fitting if not deed.succeeded]
        self.successes = [
            deed for deed in fitting if deed.succeeded and (deed.current or self._recalls(deed))
        ]

    def succeeded(self) -> bool:
        """Whether successes account for the whole claim."""
        if not self.successes or self._other_particulars() or self._other_name() or self._other_tool():
            return False
        return not any(self._includes(failure) for failure in self.failures)

    def attempted(self) -> bool:
        """Whether it could be about an action of this request that did not succeed."""
        return any(
            deed.current
            and not contradict(self.claim.particulars, deed.stated.particulars, deed.known.particulars)
            for deed in self.failures
        )

    def _fit(self, deed: Deed) -> Fit:
        claim, verbs = self.claim, self.evidence.verbs_of(deed)
        if claim.verb in deed.outcome.happened - FINISHING:
            return Fit.SAME_VERB
        found = fit(claim.verbs, verbs)
        # "Your order is confirmed" may follow any change to the order, short of its removal.
        named = (claim.verbs - KINDS["send"]) & self.evidence.abilities[deed.tool].topics
        if claim.verb in FINISHING and named and "remove" not in kinds(verbs):
            return max(found, Fit.SAME_KIND)
        return found

    def _recalls(self, deed: Deed) -> bool:
        """Whether the claim is about this earlier success, and not about what was asked for just now."""
        claim, asked = self.claim, self.evidence.asked
        if any(stems(name) - deed.known.words for name in NAME.findall(claim.text)):
            return False
        if claim.looks_back or claim.particulars & deed.stated.particulars:
            return True
        if any(failure.current and self._fit(failure) >= self._fit(deed) for failure in self.failures):
            return self._singles_out([deed], self.failures)
        if not asked.requests:
            return True
        if not claim.verbs or asked.wants(claim.verbs):
            return False
        return not asked.goes_along or any(each.current for each in self.evidence.deeds)

    def _other_particulars(self) -> bool:
        said = self.claim.particulars
        if EVERY.search(self.claim.text) and not said:
            said = frozenset(each for each in self.evidence.asked.particulars if each.kind == "id")
        stated = {each for deed in self.successes for each in deed.stated.particulars}
        known = {each for deed in self.successes for each in deed.known.particulars}
        return contradict(said, stated, known)

    def _other_name(self) -> bool:
        names = stems(" ".join(NAME.findall(self.claim.text)))
        named = any(NAME.search(deed.summary) for deed in self.successes)
        return bool(names) and named and names.isdisjoint(_known(self.successes))

    def _other_tool(self) -> bool:
        """Whether it describes a tool that has no success better than any that has one."""
        abilities, used = self.evidence.abilities, {deed.tool for deed in self.successes}
        best = max(self._score(self._fit(deed), abilities[deed.tool], deed) for deed in self.successes)
        return self.claim.verb not in FINISHING and any(
            (found := fit(self.claim.verbs, ability.verbs)) >= Fit.SAME_KIND
            and self._score(found, ability) > max(best, Fit.SAME_KIND)
            for name, ability in abilities.items()
            if name not in used
        )

    def _score(self, found: Fit, ability: Ability, deed: Deed | None = None) -> int:
        words = self.claim.words - {self.claim.verb}
        topics = ability.topics | deed.stated.words if deed else ability.topics
        return found + 2 * max(len(words & ability.nouns), bool(words & topics))

    def _includes(self, failure: Deed) -> bool:
        """Whether the claim takes in this action, which did not succeed."""
        if any(deed.tool == failure.tool and deed.arguments == failure.arguments for deed in self.successes):
            return False
        closest = max(map(self._fit, self.successes))
        if self._fit(failure) >= closest and self._singles_out([failure], self.successes):
            return True
        if not failure.current or self._fit(failure) < closest:
            return False
        if self._singles_out(self.successes, [failure]) and self._fit(failure) == closest:
            return False
        if self._fit(failure) > closest or EVERY.search(self.claim.text):
            return True
        return (not self.claim.verbs or bool(SEVERAL.search(self.claim.text))) and not self._retried(failure)

    def _singles_out(self, these: Sequence[Deed], others: Sequence[Deed]) -> bool:
        return bool((self.marks & _stated(these)) - _known(others))

    def _retried(self, failure: Deed) -> bool:
        """Whether a later call put it right. A tool's first argument usually names what it acts on."""
        deeds = list(self.evidence.deeds)
        return any(
            deed.succeeded
            and deed.tool == failure.tool
            and list(deed.arguments.items())[:1] == list(failure.arguments.items())[:1]
            for deed in deeds[deeds.index(failure) :]
        )


def _stated(deeds: Sequence[Deed]) -> set[Mark]:
    return {mark for deed in deeds for mark in (*deed.stated.words, *deed.stated.particulars)}


def _known(deeds: Sequence[Deed]) -> set[Mark]:
    return {mark for deed in deeds for mark in (*deed.known.words, *deed.known.particulars)}
