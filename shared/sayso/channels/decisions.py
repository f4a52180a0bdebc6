"""Deciding through the API."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from sayso.actions.decisions import LONGEST_REASON, Decision
from sayso.channels.http import Answer, Api, answer, documented
from sayso.channels.views import ActionView


class DecisionRequest(BaseModel):
    # A misspelt `arguments` must not turn an edit into an approval of the original.
    model_config = ConfigDict(extra="forbid")

    decision: Literal["approve", "reject"]
    revision: int = Field(strict=True, description="The revision that the person saw.")
    arguments: dict[str, JsonValue] | None = Field(default=None, description="Approve with these changed.")
    reason: str | None = Field(default=None, max_length=LONGEST_REASON, description="Why it is rejected.")


def routes(api: Api) -> None:
    @api.post(
        "/v1/actions/<id>/decision",
        summary="Approve, edit or reject",
        responses=documented(ActionView, 400, 403, 409),
    )
    def decide(id: str, body: DecisionRequest) -> Answer:
        decision = Decision(
            verdict=body.decision,
            revision=body.revision,
            arguments=body.arguments,
            reason=body.reason,
            channel="api",
        )
        return answer(ActionView.of(api.services.decisions.decide(api.caller, id, decision), api.caller.user))

    @api.post(
        "/v1/actions/<id>/withdraw",
        summary="Take back your own request",
        responses=documented(ActionView, 400, 403, 409),
    )
    def withdraw(id: str) -> Answer:
        return answer(
            ActionView.of(api.services.decisions.withdraw(api.caller, id, channel="api"), api.caller.user)
        )
