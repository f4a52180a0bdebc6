import json
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from sayso.testing import call
from tests.client import Person

KEY, OTHER_KEY = (rsa.generate_private_key(65537, 2048) for _ in range(2))


@pytest.fixture
def issuer(tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    url = f"http://127.0.0.1:{server.server_port}"
    key = jwt.algorithms.RSAAlgorithm.to_jwk(KEY.public_key(), as_dict=True) | {"kid": "one"}
    (tmp_path / "keys").write_text(json.dumps({"keys": [key]}))
    (tmp_path / ".well-known").mkdir()
    (tmp_path / ".well-known/openid-configuration").write_text(json.dumps({"jwks_uri": f"{url}/keys"}))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield url
    server.shutdown()
    server.server_close()


@pytest.fixture
def bearer(world, issuer):
    world.deploy(jwt_issuer=issuer, jwt_audience="app")

    def make(claims=(), key=KEY, algorithm="RS256", kid="one"):
        usual = {
            "iss": issuer,
            "aud": "app",
            "sub": "auth|ann#1",
            "custom:tenant": "acme",
            "iat": int(time.time()),
        }
        payload = {
            k: v for k, v in (usual | {"exp": time.time() + 600} | dict(claims)).items() if v is not None
        }
        return Person(world.http, jwt.encode(payload, key, algorithm, {"kid": kid}))

    return make


def test_a_token_names_its_tenant_user_and_roles(bearer):
    me = bearer({"cognito:groups": ["manager"], "zoneinfo": "Asia/Tokyo"}).get("/v1/me")
    assert (me["tenant"], me["id"], me["roles"], me["zone"]) == (
        "acme",
        "auth|ann#1",
        ["manager"],
        "Asia/Tokyo",
    )


def test_the_claims_are_configurable(world, issuer, bearer):
    claims = {
        "jwt_user_claim": "uid",
        "jwt_tenant_claim": "https://x.example/org",
        "jwt_roles_claim": "realm.roles",
    }
    world.deploy(jwt_issuer=issuer, jwt_audience="app", **claims)
    me = bearer({"uid": 7, "https://x.example/org": "new", "realm": {"roles": ["a"]}}).get("/v1/me")
    assert (me["tenant"], me["id"], me["roles"]) == ("new", "7", ["a"])


def test_a_cognito_access_token_is_accepted(bearer):
    assert bearer({"aud": None, "client_id": "app"}).get("/v1/me")["tenant"] == "acme"


@pytest.mark.parametrize(
    ("token", "cause"),
    [
        ({"claims": {"exp": 1}}, "expired"),
        ({"claims": {"exp": None}}, "exp"),
        ({"claims": {"aud": "another"}}, "audience"),
        ({"claims": {"aud": None}}, "audience"),
        ({"claims": {"iss": "another"}}, "issuer"),
        ({"claims": {"custom:tenant": None}}, "custom:tenant"),
        ({"claims": {"custom:tenant": ["a", "b"]}}, "custom:tenant"),
        ({"key": OTHER_KEY}, "Signature"),
        ({"kid": "two"}, "signing key"),
        ({"key": "x" * 32, "algorithm": "HS256"}, "alg"),
        ({"key": None, "algorithm": "none"}, "alg"),
    ],
)
def test_a_bad_token_is_refused_with_its_cause(bearer, token, cause):
    answer = bearer(**token).request("GET", "/v1/me")
    assert answer.status == 401
    assert cause in answer.json["detail"]


@pytest.mark.parametrize("verified", [True, False])
def test_a_link_goes_only_to_an_address_that_the_issuer_verified(world, bearer, verified):
    world.model.will(call("send_card", text="Hi"))
    bearer({"email": "ann@acme.example", "email_verified": verified}).say("Send it")
    assert len(world.links("ann")) == verified


def test_an_older_token_does_not_bring_back_a_role(world, bearer):
    older = bearer({"cognito:groups": ["manager"]})
    assert older.get("/v1/me")["roles"] == ["manager"]
    world.time.shift(60)
    assert bearer().get("/v1/me")["roles"] == older.get("/v1/me")["roles"] == []
