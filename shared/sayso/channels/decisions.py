"""Deciding, undoing, settling and rating through the API."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from sayso.actions.action import Action
from sayso.actions.decisions import LONGEST_REASON, Decision, Stale
from sayso.channels.http import Answer, Api, answer, documented
from sayso.channels.views import ActionView, View
from sayso.core.errors import Problem

MOST_TOGETHER = 20


class Body(BaseModel):
    # A misspelt `arguments` must not turn an edit into an approval of the original.
    model_config = ConfigDict(extra="forbid")


class Verdict(Body):
    decision: Literal["approve", "reject"]
    reason: str | None = Field(default=None, max_length=LONGEST_REASON, description="Why it is rejected.")


class Seen(Body):
    revision: int = Field(strict=True, description="The revision that the person saw.")


class DecisionRequest(Verdict, Seen):
    arguments: dict[str, JsonValue] | None = Field(default=None, description="Approve with these changed.")


class SeenAction(Seen):
    id: str


class DecisionsRequest(Verdict):
    actions: list[SeenAction] = Field(min_length=1, max_length=MOST_TOGETHER)


class DecisionOutcome(View):
    id: str
    status: int = Field(description="What deciding this one alone would have answered.")
    detail: str | None = None
    action: ActionView | None = None


class DecisionOutcomes(View):
    items: list[DecisionOutcome]


class Settlement(Body):
    outcome: Literal["succeeded", "failed"]
    note: str = Field(min_length=1, max_length=LONGEST_REASON, description="How you know.")


class Rating(Body):
    rating: int = Field(ge=1, le=5, strict=True)


def routes(api: Api) -> None:
    services, an_action = api.services, documented(ActionView, 400, 403, 409)

    def view(action: Action) -> ActionView:
        return ActionView.of(action, api.caller.user)

    def decide_one(
        id: str, verdict: Verdict, seen: Seen, arguments: dict[str, JsonValue] | None = None
    ) -> Action:
        decision = Decision(
            verdict=verdict.decision,
            reason=verdict.reason,
            revision=seen.revision,
            arguments=arguments,
            channel="api",
        )
        return services.decisions.decide(api.caller, id, decision)

    @api.post("/v1/actions/<id>/decision", summary="Approve, edit or reject", responses=an_action)
    def decide(id: str, body: DecisionRequest) -> Answer:
        return answer(view(decide_one(id, body, body, body.arguments)))

    @api.post(
        "/v1/decisions",
        summary="Decide several actions together",
        responses=documented(DecisionOutcomes, 400),
    )
    def decide_together(body: DecisionsRequest) -> Answer:
        items = []
        for seen in body.actions:
            try:
                items.append(
                    DecisionOutcome(id=seen.id, status=200, action=view(decide_one(seen.id, body, seen)))
                )
            except Problem as problem:
                action = view(problem.action) if isinstance(problem, Stale) else None
                items.append(
                    DecisionOutcome(id=seen.id, status=problem.status, detail=str(problem), action=action)
                )
        return answer(DecisionOutcomes(items=items))

    @api.post("/v1/actions/<id>/withdraw", summary="Take back your own request", responses=an_action)
    def withdraw(id: str) -> Answer:
        return answer(view(services.decisions.withdraw(api.caller, id, channel="api")))

    @api.post("/v1/actions/<id>/undo", summary="Make the action that reverses this one", responses=an_action)
    def undo(id: str) -> Answer:
        return answer(view(services.undoing.undo(api.caller, id, channel="api")))

    @api.post("/v1/actions/<id>/settle", summary="Say what became of an unknown action", responses=an_action)
    def settle(id: str, body: Settlement) -> Answer:
        action, happened = services.ledger.get(api.caller, id), body.outcome == "succeeded"
        return answer(
            view(
                services.oversight.settle(
                    api.caller.user, action, happened=happened, note=body.note, channel="api"
                )
            )
        )

    @api.post("/v1/actions/<id>/rating", summary="Rate an action that you asked for", responses=an_action)
    def rate(id: str, body: Rating) -> Answer:
        return answer(
            view(services.oversight.rate(api.caller.user, services.ledger.get(api.caller, id), body.rating))
        )
