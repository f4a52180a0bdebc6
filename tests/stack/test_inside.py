"""A product's own server and browser against the stack, with the template's roles and queues."""

from standardwebhooks import Webhook

from tests.client import Person
from tests.receiver import receiving
from tests.stack.dev import eventually


def test_a_server_enrols_a_user_whose_browser_asks_and_approves_and_hears_of_both(stack):
    key = stack.sayso("keys", "create", "inside", "--server").stdout.strip()
    server = Person(stack.http, key)
    with receiving() as receiver:
        verifier = Webhook(server.request("PUT", "/v1/webhook", {"url": receiver.url}).ok()["secret"])
        server.request("POST", "/v1/users", {"id": "42"}).ok()
        browser = Person(stack.http, server.request("POST", "/v1/tokens", {"user": "42"}).ok()["token"])
        browser.decide(stack.propose("refund", by=browser, order_id="A1", amount=5)).ok()

        def heard():
            return {verifier.verify(*request)["type"] for request in receiver.received}

        eventually(lambda: heard() == {"action.pending", "action.succeeded"})

    key_id = stack.sayso("keys", "list", "inside", "--server").stdout.splitlines()[1].split()[0]
    assert stack.sayso("keys", "revoke", "inside", "--server", key_id).returncode == 0
    assert server.request("GET", "/v1/me").status == 401


def test_a_page_on_another_site_may_call_the_api_but_not_read_the_outbox(stack):
    origin = {"Origin": "https://shop.example"}
    preflight = stack.http("OPTIONS", "/v1/chat", None, origin | {"Access-Control-Request-Method": "POST"})

    assert (preflight.status, preflight.headers["access-control-allow-origin"]) == (200, "*")
    assert "Authorization" in preflight.headers["access-control-allow-headers"]
    assert stack.http("GET", "/v1/me", None, origin).headers["access-control-allow-origin"] == "*"
    assert "access-control-allow-origin" not in stack.http("GET", "/_dev/outbox", None, origin).headers


def test_jobs_run_with_the_tools_secrets(stack):
    stack.propose("ring_soon", assistant="lab")
    eventually(lambda: stack.propose("count", assistant="lab")["result"] == [len("the-labs-own-token"), 1])
    server = Person(stack.http, stack.announced["server_key"])
    eventually(lambda: [job["name"] for job in server.get("/v1/jobs")["items"]] == ["lab.tidy"])


def test_the_model_is_called_with_its_key(stack, obedient_model):
    stack.member.say("Hello")
    assert obedient_model.authorization == "Bearer the-models-own-key"
