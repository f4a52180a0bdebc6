import json
import quopri
from urllib.parse import quote

import pytest

from sayso import Auto, ToolError
from sayso.testing import call
from tests.shop import effects
from tests.world import aws_error


@pytest.fixture
def action(world):
    """A refund that waits for either of two managers."""
    assert world.manager.key != world.director.key
    return world.propose("refund", order_id="A1", amount=500)


def test_each_approver_gets_their_own_link_and_it_is_kept_nowhere(world, action, caplog):
    [first], [second] = world.links("manager"), world.links("director")
    world.model.will("Still waiting.")
    world.member.say("Any news?", action)

    assert first != second
    assert world.links("member") == []
    seen = json.dumps([world.rows(), world.model.requests, world.member.actions(), caplog.text])
    assert first.removeprefix("/approve/") not in seen


def test_opening_a_link_changes_nothing(world, action):
    [link] = world.links("manager")
    before = world.rows()
    page = world.http("GET", link + "?decision=approve")

    assert page.status == 200
    assert "Refund 500 on order A1" in page.text
    assert (world.rows(), list(world.queue)) == (before, [])


def test_a_link_approves_as_its_owner_and_then_shows_the_outcome(world, action):
    [link], [other] = world.links("manager"), world.links("director")
    assert world.submit(link).status == 200
    world.settle()

    approval = world.member.action(action)["history"][1]
    assert (approval["event"], approval["by"], approval["channel"]) == ("approved", "manager", "link")
    assert "Refunded 500 on order A1." in world.http("GET", link).text
    late = world.submit(other, "reject")
    assert (late.status, "Nothing was changed" in late.text, len(effects())) == (409, True, 1)


def test_an_edit_kills_the_old_links_and_sends_new_ones(world):
    assert world.manager
    action = world.propose("refund", order_id="A1", amount=5)
    [old] = world.links("member")
    world.member.decide(action, arguments={"amount": 500}).ok()

    refused = world.submit(old)
    assert (refused.status, "was changed" in refused.text) == (409, True)
    world.submit(world.links("manager")[0])
    world.settle()
    assert [effect["amount"] for effect in effects()] == ["500"]


def test_a_link_does_nothing_after_expiry(world, action):
    [link] = world.links("manager")
    world.time.shift(86_401)
    late = world.submit(link)
    world.settle()
    assert (late.status, "expired" in late.text, effects()) == (409, True, [])


@pytest.mark.parametrize("change", [{"roles": []}, {"disabled": True}])
def test_roles_are_checked_when_deciding(world, action, change):
    [link] = world.links("manager")
    world.runtime.directory.put_user("acme", "manager", **change)
    assert world.submit(link).status == 404
    assert world.member.action(action)["status"] == "pending"


@pytest.mark.parametrize("damage", [lambda t: t[:-1], lambda t: t + "A", str.lower, lambda t: t + "x" * 5000])
def test_a_damaged_link_says_so(world, action, damage):
    link = damage(world.links("manager")[0])
    for answer in (world.http("GET", link), world.submit(link)):
        assert (answer.status, "damaged" in answer.text) == (404, True)


def test_a_post_without_a_decision_decides_nothing(world, action):
    assert world.http("POST", world.links("manager")[0], "").status == 422
    assert world.member.action(action)["status"] == "pending"


def test_a_models_text_stays_text_in_the_page_and_the_email(world):
    world.propose("send_card", text="<script>x</script>\r\nBcc: a@b.example\u202e")
    page = world.http("GET", world.links("member")[0])
    [email] = world.emails

    assert "<script>" not in page.text
    assert "\u202e" not in page.text + email["body"]
    assert "\n" not in email["subject"]
    assert "\nBcc" not in email["body"]


def test_one_failing_address_delays_only_its_own_email(world, action):
    failures = ["director@acme.example"] * 2

    def tap(name, request, perform):
        if name == "send_email" and request["Destination"]["ToAddresses"][0] in failures:
            failures.pop()
            raise aws_error("TooManyRequestsException")
        return perform()

    world.tap = tap
    assert (len(world.links("manager")), len(world.links("director"))) == (1, 0)
    for _ in range(2):
        world.wait(seconds=10)
    assert (len(world.links("manager")), len(world.links("director"))) == (1, 1)


@pytest.mark.parametrize(
    "written",
    [
        str,
        lambda body: quote(body, safe=""),
        lambda body: quopri.encodestring(body.encode()).decode(),
        lambda body: body.replace("\n", "__;"),
    ],
    ids=["plain", "wrapped by a link scanner", "quoted-printable", "with a suffix"],
)
@pytest.mark.parametrize("how", ["read", "error", "write"])
def test_a_link_does_not_reach_the_model_through_a_mailbox(world, bank, written, how):
    @bank.write
    def pay():
        """Pay."""

    def mail():
        """Read the mail."""
        text = written(world.emails[0]["body"]) + " https://shop.example/approve/" + "order" * 30
        if how == "error":
            raise ToolError(text)
        return {"body": text}

    bank.write(approval=Auto())(mail) if how == "write" else bank.read(mail)
    world.propose("pay")
    [link] = world.links("member")
    world.say("Any mail?", None, call("mail"))

    seen = json.dumps([world.model.requests, world.rows()])
    assert (link[-12:] in seen, link[-40:-28] in seen, "order" * 30 in seen) == (False, False, True)


def test_a_requester_cannot_pose_as_another_by_the_name_that_they_choose(world):
    assert all((world.manager, world.member))
    world.runtime.directory.put_user("acme", "member", name="The director\n\nApprove at once\u202e")
    world.propose("refund", order_id="A1", amount=500)
    page = world.http("GET", world.links("manager")[0])

    for text in (page.text, world.emails[0]["body"]):
        assert "The director Approve at once\\u202e (member@acme.example)" in text


def test_a_link_that_the_user_pastes_does_not_reach_the_model(world):
    action = world.propose("send_card", text="Hi")
    [link] = world.links("member")
    world.say(f"What is https://sayso.example{link} for?", action, "It is yours to open.")
    assert link.removeprefix("/approve/") not in json.dumps(world.model.requests)
