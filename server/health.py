"""A running server's answer to `charmtray doctor`."""

from pydantic import BaseModel


class CameraHealth(BaseModel):
    name: str
    simulated: bool
    error: str | None


class Health(BaseModel):
    camera: CameraHealth
    storage_error: str | None
    link: str
