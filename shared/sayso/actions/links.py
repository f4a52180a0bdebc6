"""Approval links: one for each approver and revision, stored only as a digest."""

import re
from base64 import urlsafe_b64decode
from dataclasses import dataclass
from datetime import datetime, timedelta

from sayso.actions.action import Action, action_key
from sayso.core import clock
from sayso.core.errors import NotFound
from sayso.identity import tokens
from sayso.identity.caller import Caller
from sayso.identity.directory import Directory
from sayso.store import Key, Placed, Put, Store

SHOW_OUTCOME_FOR = timedelta(days=30)

# Mail systems break long lines with "=" (here perhaps within JSON), and percent-encode the links they wrap.
_LINE_BREAK = r"=(?:\r|\\r)?(?:\n|\\n)"
_PERHAPS_A_TOKEN = re.compile(rf"(?:(?<=/)|(?<=2[Ff]))(?:[\w-]|{_LINE_BREAK}){{90,}}", re.ASCII)
_OUR_TOKEN = re.compile(rb"\n[0-9a-f]{25}-[0-9u-]+\n")  # the action id within it


class Link(Placed):
    action_id: str
    revision: int
    user: str
    until: datetime

    @property
    def keep_until(self) -> datetime:
        return self.until


@dataclass(frozen=True)
class Links:
    store: Store
    directory: Directory

    def mint(self, action: Action, user: str, expires_at: datetime) -> str:
        token = tokens.mint(action.thread.tenant, action.id)
        until = expires_at + SHOW_OUTCOME_FOR
        key = _key(action.thread.tenant, action.id, token)
        self.store.commit(
            Put(Link(at=key, action_id=action.id, revision=action.revision, user=user, until=until))
        )
        return token

    def open(self, token: str) -> tuple[Caller, Link]:
        """Whose link this is, with the roles that they hold now."""
        if address := tokens.address(token):
            link = self.store.get(Link, _key(*address, token))
            # The table drops an item up to days after its time.
            if link and link.until > clock.now() and (caller := self.directory.caller(address[0], link.user)):
                return caller, link
        raise NotFound("This link is damaged or no longer valid. Check that all of it was copied.")


def without_links(text: str) -> str:
    """A tool that reads an approver's mail would otherwise hand their link to the model."""

    def replace(found: re.Match[str]) -> str:
        token = re.sub(_LINE_BREAK, "", found[0])
        decoded = urlsafe_b64decode(token[: len(token) // 4 * 4])  # other text may cling to its end
        return "[withheld]" if _OUR_TOKEN.search(decoded) else found[0]

    return _PERHAPS_A_TOKEN.sub(replace, text)


def _key(tenant: str, action_id: str, token: str) -> Key:
    return Key(action_key(tenant, action_id).pk, f"link#{tokens.digest(token)}")
