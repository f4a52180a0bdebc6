"""Which doctors a patient's words mean."""

import re
from difflib import get_close_matches

from sayso import Context, ToolError

from .records import Doctor

FILLER = re.compile(
    r"dr|doc|doctors?|physician|specialist|(any|some)(one|body)?|whoever|available|an?|the|one|with|for|s"
)


def all_doctors(ctx: Context) -> list[Doctor]:
    if doctors := list(ctx.records.each(Doctor)):
        return doctors
    raise ToolError("This clinic has no doctors on file yet.")


def doctor_by_id(ctx: Context, doctor_id: str) -> Doctor:
    if doctor_id and (doctor := ctx.records.get(Doctor, doctor_id)):
        return doctor
    known = ", ".join(doctor.id for doctor in all_doctors(ctx))
    raise ToolError(f'There is no doctor "{doctor_id}". Choose among: {known}.')


def doctors_meant(ctx: Context, said: str) -> list[Doctor]:
    """The one doctor named, all those of a specialty, or the general doctors if nobody is named."""
    doctors = all_doctors(ctx)
    words = _words(said)
    if not words:
        return [doctor for doctor in doctors if doctor.general] or doctors

    vocabulary = {word for doctor in doctors for word in _describing(doctor)}
    words = {_respelled(word, vocabulary) for word in words}
    found = [doctor for doctor in doctors if words <= _describing(doctor)]
    if not found:
        raise ToolError(f'I don\'t know who "{said}" is. Would you like {_either(doctors)}?')
    if len(found) > 1 and any(words & _words(doctor.name) for doctor in found):
        raise ToolError(f"Do you mean {_either(found)}?")
    return found


def _words(text: str) -> set[str]:
    return {word for word in re.findall(r"\w+", text.casefold()) if not FILLER.fullmatch(word)}


def _describing(doctor: Doctor) -> set[str]:
    return _words(" ".join([doctor.id, doctor.name, doctor.specialty, *doctor.also_called]))


def _respelled(word: str, vocabulary: set[str]) -> str:
    # A slip keeps its first letter. Without that rule a hematologist would pass for a dermatologist.
    alike = [known for known in vocabulary if known[0] == word[0]]
    return next(iter(get_close_matches(word, alike, n=1, cutoff=0.8)), word)


def _either(doctors: list[Doctor]) -> str:
    return " or ".join(f"{doctor.name} ({doctor.specialty})" for doctor in doctors)
