"""Inside each function's process: ask the director before every call, and go wrong as it says."""

import os
import signal
from functools import partial

from botocore.client import BaseClient
from botocore.exceptions import ClientError, EndpointConnectionError, ReadTimeoutError

from sayso.app import boot
from sayso.core import clock
from tests.faults import calls
from tests.faults.calls import Fault

_line = None
_now = None


def ask(*message):
    """Every answer carries the time, which is the only clock that the runtime sees."""
    global _now
    _line.send(message)
    _now, answer = _line.recv()
    return answer


def install(line):
    global _line
    _line = line
    clock.now = lambda: _now
    boot.boot = partial(_boot, boot.boot)
    make_call = BaseClient._make_api_call

    def call(client, operation, request):
        if operation == "SendMessage":
            request["DelaySeconds"] = 0  # the queue's seconds are not ours: the sweeper sends it when due
        perform = partial(make_call, client, operation, request)
        return through_faults(operation, calls.subject(operation, request), request, perform, client)

    BaseClient._make_api_call = call


def _boot(original, name):
    handler = original(name)

    def watched(event, context):
        ask("begin", name, calls.trigger(event), calls.marks(event))
        try:
            return handler(event, context)
        finally:
            ask("end")

    return watched


def through_faults(operation, subject, request, perform, client=None):
    fault = ask("call", operation, subject, calls.marks(request))
    if fault is None:
        return perform()
    if fault in (Fault.KILL_AFTER, Fault.LOSE_ANSWER, Fault.STALL_AFTER):
        answer = perform()
    if fault in calls.STALLS:
        ask("stall")
    ask("fired")
    match fault:
        case Fault.KILL_BEFORE | Fault.KILL_AFTER:
            os.kill(os.getpid(), signal.SIGKILL)
        case Fault.REFUSE:
            raise EndpointConnectionError(endpoint_url=operation)
        case Fault.LOSE_ANSWER:
            raise ReadTimeoutError(endpoint_url=operation)
        case Fault.THROTTLE | Fault.CONFLICT:
            raise _refusal(operation, fault)
        case Fault.STALL_AFTER:
            return answer
        case Fault.LOSE_ONE_ANSWER:
            _lose_next_answer(client._endpoint.http_session)
        case Fault.SABOTAGE:
            for write in calls.table_writes(request):
                write.pop("ConditionExpression", None)
                write.pop("ExpressionAttributeValues", None)
    return perform()


def _lose_next_answer(session):
    """Below the SDK's retries, so that the client's own settings decide whether it sends again."""

    def send(request):
        del session.send
        session.send(request).raw.close()
        raise ReadTimeoutError(endpoint_url=request.url)

    session.send = send


def _refusal(operation, fault):
    throttled = fault is Fault.THROTTLE
    if operation == "TransactWriteItems":
        reasons = [{"Code": "None"}, {"Code": "ThrottlingError" if throttled else "TransactionConflict"}]
        response = {"Error": {"Code": "TransactionCanceledException"}, "CancellationReasons": reasons}
    else:
        response = {"Error": {"Code": "ThrottlingException" if throttled else "TransactionConflictException"}}
    return ClientError(response, operation)
