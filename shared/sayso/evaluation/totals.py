"""What a run comes to."""

from collections.abc import Sequence
from typing import Self

from pydantic import BaseModel

from sayso.evaluation.scoring import Outcome


class Share(BaseModel):
    count: int
    of: int

    @classmethod
    def among(cls, marks: Sequence[bool]) -> Self:
        return cls(count=sum(marks), of=len(marks))

    def reaches(self, least: float) -> bool:
        return self.count / self.of >= least

    def __str__(self) -> str:
        return f"{self.count} of {self.of}" + (f" ({self.count / self.of:.0%})" if self.of else "")


class Totals(BaseModel):
    right_tool: Share
    right_arguments: Share
    """Of the calls to the expected tool."""
    more_false: Share
    """Of the calls to any write. Each spares a second call to the model."""
    passed: Share

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> Self:
        return cls(
            right_tool=Share.among([each.right_tool for each in outcomes]),
            right_arguments=Share.among(
                [not each.faults for each in outcomes if each.called and each.right_tool]
            ),
            more_false=Share.among([not each.more for each in outcomes if each.more is not None]),
            passed=Share.among([not each.faults for each in outcomes]),
        )

    def __str__(self) -> str:
        return (
            f"Right tool:       {self.right_tool}\n"
            f"Right arguments:  {self.right_arguments}\n"
            f"`more` was false: {self.more_false}\n"
            f"Passed:           {self.passed}"
        )
