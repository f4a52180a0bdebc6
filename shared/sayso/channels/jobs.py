"""Listing and cancelling authors' jobs."""

from datetime import datetime
from typing import Annotated, Literal

from aws_lambda_powertools.event_handler.openapi.params import Query
from pydantic import Field, JsonValue

from sayso.channels.http import After, Answer, Api, Limit, answer, documented
from sayso.channels.views import View
from sayso.core.errors import Forbidden
from sayso.identity.people import ADMIN

Owner = Annotated[str | None, Query(max_length=128, description="For an admin: the `user` of the job.")]


class JobView(View):
    id: str
    user: str
    name: str
    arguments: dict[str, JsonValue]
    every: float | None = Field(description="Seconds, for a recurring job.")
    at: datetime
    status: Literal["waiting", "failed", "cancelled"]
    error: str | None = Field(description="Of the last attempt.")


class JobList(View):
    items: list[JobView]
    next: str | None


def routes(api: Api) -> None:
    def owner(named: str | None) -> str:
        user = api.caller.user
        if named not in (None, user.id) and ADMIN not in user.roles:
            raise Forbidden("Only an admin can reach another user's jobs.")
        return named or user.id

    @api.get("/v1/jobs", summary="Your jobs, or for an admin everyone's", responses=documented(JobList, 403))
    def jobs(user: Owner = None, limit: Limit = 50, after: After = None) -> Answer:
        whose = None if user is None and ADMIN in api.caller.user.roles else owner(user)
        found, next = api.services.appointments.page(api.caller.tenant.id, whose, limit=limit, after=after)
        return answer(JobList(items=[JobView.model_validate(vars(each)) for each in found], next=next))

    @api.delete("/v1/jobs/<id>", summary="Cancel a job", responses=documented(None, 403))
    def cancel_job(id: str, user: Owner = None) -> Answer:
        api.services.appointments.cancel(api.caller.tenant.id, owner(user), id)
        return answer(None)

    @api.post(
        "/v1/jobs/<id>/resume", summary="Take up a failed or cancelled job", responses=documented(None, 403)
    )
    def resume_job(id: str, user: Owner = None) -> Answer:
        api.services.appointments.resume(api.caller.tenant.id, owner(user), id)
        return answer(None)
