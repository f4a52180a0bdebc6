"""What must be true, judged from what people did and what landed, and not from the ledger's own account."""

from collections import Counter, defaultdict

from tests.promises.bank import approvers, declined


class Oracle:
    def __init__(self):
        self.votes = defaultdict(set)  # by (action, amount); an undo goes by its original's id and "undo"
        self.accepted = []
        self.closed = set()  # actions that were seen to end without running
        self.changed_under_way = set()  # actions whose tool a deploy changed while they ran

    def always(self, actions, effects):
        landed = [effect.action for effect in effects]
        assert len(set(landed)) == len(landed), "a write ran twice"
        assert max(Counter(effect.undoes for effect in effects if effect.undoes).values(), default=1) == 1
        for effect in effects:
            action = actions[effect.action]
            voters = (
                self.votes[effect.undoes, "undo"]
                if effect.undoes
                else self.votes[effect.action, effect.amount]
            )
            assert action["tool"] == "unasked" or approvers(effect.amount) <= voters, "it ran unapproved"
            assert action["arguments"] == {"amount": effect.amount}
            assert action["status"] in ("running", "unknown", "succeeded", "undone")
            assert effect.action not in self.closed
        for id, action in actions.items():
            status = action["status"]
            assert status not in ("succeeded", "undone") or id in landed, "a false success"
            assert status != "undone" or id in (effect.undoes for effect in effects)
            if status in ("rejected", "withdrawn", "expired", "superseded", "failed"):
                self.closed.add(id)
            self._in_order(action, actions)

    def _in_order(self, action, actions):
        step, _, position = action["id"].rpartition("-")
        if (
            position == "1"
            and (first := actions.get(f"{step}-0"))
            and (started := time_of(action, "running"))
        ):
            assert first["history"][-1]["event"] != "proposed"
            ends = ("succeeded", "rejected", "withdrawn", "expired", "superseded")
            assert min(filter(None, (time_of(first, end) for end in ends))) <= started, "it ran out of turn"

    def in_the_end(self, actions, conversations):
        for id, action in actions.items():
            assert action["status"] not in ("pending", "approved", "running"), "an action is stranded"
            if action["status"] == "unknown" and id not in self.changed_under_way:
                assert action["tool"] in ("blind", "unasked") or declined(action["arguments"]["amount"])
        for conversation in conversations:
            assert not conversation["busy"], "a turn is stranded"
            said = [message["content"] for message in conversation["messages"] if message["role"] == "user"]
            accepted = [text for id, text in self.accepted if id == conversation["id"]]
            assert [text for text in said if text in accepted] == accepted, "a message was lost"
            told = "\n".join(message["content"] for message in conversation["messages"]).splitlines()
            for action in actions.values():
                if action["conversation_id"] == conversation["id"] and not action["undoes"]:
                    assert told.count(action["receipt"]) == 1, "a receipt is missing or repeated"
                    done = f"Done: {action['summary']}." in told
                    assert done == (action["status"] in ("succeeded", "undone")), "a receipt is false"


def time_of(action, event):
    return next((each["at"] for each in action["history"] if each["event"] == event), None)
