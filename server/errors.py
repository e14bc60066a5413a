"""Every refusal leaves as `{"error": one sentence, "reason": a word for programs}`."""

import json
from collections.abc import Mapping
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from calibration.errors import CalibrationError, OutdatedError
from hardware.demo import DemoError
from hardware.jpeg import JpegError
from hardware.machine.bus import MachineError
from hardware.phone import OtherPhoneError
from hardware.source import CameraError
from server.ports import ListenError
from server.validation import explain
from station.camera_controls import NotChosenError
from table.errors import RefusedError, StaleError, StorageError
from vision.photo import PhotoError
from vision.profile import ProfileError


class NotFoundError(Exception):
    """The address names something that is not there."""


REFUSALS: dict[type[Exception], tuple[int, str]] = {
    PhotoError: (400, "bad-photo"),
    JpegError: (400, "bad-photo"),
    NotFoundError: (404, "not-found"),
    StaleError: (409, "stale"),
    OutdatedError: (409, "stale"),
    NotChosenError: (409, "not-chosen"),
    OtherPhoneError: (409, "other-phone"),
    CalibrationError: (422, "refused"),
    RefusedError: (422, "refused"),
    DemoError: (422, "refused"),
    CameraError: (422, "refused"),
    MachineError: (422, "refused"),
    ListenError: (503, "https"),
    ProfileError: (507, "not-saved"),
    StorageError: (507, "not-saved"),
}
FRAMEWORK_REFUSALS = {
    404: ("not-found", "There is nothing at this address: check its spelling."),
    405: ("wrong-method", "This address does not take that method: see the Allow header."),
}
UNREADABLE = ("bad-request", "The request could not be read: send well-formed JSON in UTF-8.")


class Refusal(BaseModel):
    error: str
    reason: str


DESCRIPTIONS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Refusal, "description": "Refused; nothing was changed"},
    "5XX": {"model": Refusal, "description": "Busy, or not saved; nothing was changed"},
}


class RequestError(HTTPException):
    def __init__(
        self, status: int, reason: str, sentence: str, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(status, sentence, headers)
        self.reason = reason

    def response(self) -> Response:
        challenge = {"WWW-Authenticate": "Bearer"} if self.status_code == 401 else {}
        body = json.dumps({"error": self.detail, "reason": self.reason})
        headers = {**challenge, **(self.headers or {})}
        return Response(body, self.status_code, headers, "application/json")


async def _respond(_: Request, error: Exception) -> Response:
    return _as_request_error(error).response()


def _as_request_error(error: Exception) -> RequestError:
    match error:
        case RequestError():
            return error
        case RequestValidationError():
            first = error.errors()[0]
            is_json = first["type"] != "json_invalid"
            return RequestError(422, "invalid", explain(first) if is_json else UNREADABLE[1])
        case OSError(strerror=cause):
            message = f"That was not done ({cause}): check the server's disk."
            return RequestError(507, "not-saved", message)
        case HTTPException(status_code=status):
            reason, sentence = FRAMEWORK_REFUSALS.get(status, UNREADABLE)
            return RequestError(status, reason, sentence, error.headers)
    for kind, (status, reason) in REFUSALS.items():
        if isinstance(error, kind):
            return RequestError(status, reason, str(error))
    return RequestError(400, *UNREADABLE)


HANDLERS: dict[Any, Any] = dict.fromkeys(
    (*REFUSALS, OSError, HTTPException, RequestValidationError, ClientDisconnect), _respond
)
