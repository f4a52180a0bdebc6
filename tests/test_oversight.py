from urllib.parse import quote

import pytest

from tests.shop import effects


@pytest.fixture
def unknown(world):
    world.model.otherwise = "Someone will check."
    return world.carry_out(world.propose("send_card", text="answer-lost"))


def settle(person, action, outcome):
    return person.request(
        "POST", f"/v1/actions/{action['id']}/settle", {"outcome": outcome, "note": "Rang the printer"}
    )


@pytest.mark.parametrize(("outcome", "receipt"), [("succeeded", "Done:"), ("failed", "Not done:")])
def test_an_admin_settles_an_unknown_action_and_the_user_is_told(world, unknown, outcome, receipt):
    assert world.admin.actions("unknown") == [world.admin.action(unknown)]
    assert settle(world.member, unknown, outcome).status == 403
    settled = settle(world.admin, unknown, outcome).ok()

    last = settled["history"][-1]
    assert (last["event"], last["by"], last["note"], settled["verified"]) == (
        outcome,
        "admin",
        "Rang the printer",
        False,
    )
    assert world.member.messages(unknown)[-1].startswith(receipt)
    assert world.admin.actions("unknown") == []


def test_only_an_unknown_action_can_be_settled_and_only_once(world, unknown):
    assert settle(world.admin, world.propose("send_card", text="Hi"), "succeeded").status == 409
    assert [
        settle(world.admin, unknown, outcome).status for outcome in ("failed", "failed", "succeeded")
    ] == [200, 200, 409]


@pytest.fixture
def parked(world):
    """An approved action whose job has never got through."""
    action = world.propose("send_card", text="Hi")
    world.settle()
    world.member.decide(action).ok()
    for _ in range(32):
        world.time.shift(3610)
        world.invoke_function("sweeper", {})
    world.queue.clear()
    return action


@pytest.mark.parametrize(("resolution", "status", "runs"), [("retry", "succeeded", 1), ("drop", "failed", 0)])
def test_an_admin_retries_or_drops_a_parked_job(world, parked, resolution, status, runs):
    world.model.otherwise = "Sorry."
    [job] = world.admin.get("/v1/parked-jobs")["items"]
    path, body = f"/v1/parked-jobs/{job['id']}/settle", {"resolution": resolution}
    assert (job["kind"], parked["id"] in job["item"]) == ("advance", True)
    assert world.outsider.get("/v1/parked-jobs")["items"] == []
    assert (
        world.outsider.request("POST", path, body).status,
        world.member.request("POST", path, body).status,
    ) == (404, 403)

    assert world.admin.request("POST", path, body).status == 204
    world.settle()

    assert (world.member.action(parked)["status"], len(effects())) == (status, runs)
    assert world.admin.get("/v1/parked-jobs")["items"] == []
    memo = world.admin.get("/v1/audit")["items"][0]
    assert (memo["event"].startswith("job "), memo["by"]) == (True, "admin")


def test_the_trail_says_who_did_what_by_which_channel(world):
    assert world.director
    action = world.propose("refund", order_id="A1", amount=500)
    world.manager.decide(action, arguments={"amount": 400}).ok()
    world.settle()

    proposed, edited, approved, _, succeeded = world.admin.get("/v1/audit")["items"]
    assert (proposed["by"], proposed["channel"], proposed["arguments"]["amount"]) == (
        "member",
        "model",
        "500",
    )
    assert (edited["by"], edited["before"]["amount"], edited["after"]["amount"]) == ("manager", "500", "400")
    assert (approved["by"], approved["channel"], approved["revision"]) == ("manager", "api", 2)
    assert (succeeded["result"], succeeded["verified"]) == ({"refunded": "400"}, True)
    assert proposed["at"] < approved["at"] < succeeded["at"]


def test_the_trail_is_filtered_and_paged(world):
    made = []
    for tool, arguments in [("ping", {"host": "a"}), ("send_card", {"text": "Hi"}), ("ping", {"host": "b"})]:
        made.append(world.propose(tool, **arguments))
        world.time.shift(60)

    def found(query):
        ids, after = [], ""
        while after is not None:
            page = world.admin.get(f"/v1/audit?limit=1&{query}&after={after}")
            ids, after = ids + [row["action_id"] for row in page["items"]], page["next"]
        return [index for index, action in enumerate(made) if action["id"] in ids]

    middle = quote(made[1]["created_at"])
    assert (found("tool=ping"), found("status=pending"), found("requester=manager")) == ([0, 2], [1], [])
    assert (found(f"since={middle}"), found(f"until={middle}")) == ([1, 2], [0])
    assert found(f"conversation_id={made[2]['conversation_id']}") == [2]
    assert "timezone" in world.admin.request("GET", "/v1/audit?since=2027-01-01").json["detail"]


def test_only_the_requester_rates_an_action_and_only_once_it_has_ended(world):
    action = world.propose("refund", order_id="A1", amount=500)

    def rate(person, rating=4):
        return person.request("POST", f"/v1/actions/{action['id']}/rating", {"rating": rating})

    assert rate(world.member).status == 409
    world.carry_out(action, by=world.manager)
    assert (rate(world.manager).status, rate(world.member, 6).status) == (403, 422)
    assert rate(world.member).ok()["rating"] == 4
    assert len(world.member.messages(action, "receipt")) == 1
