"""A running server's answer to `charmtray doctor`."""

from pydantic import BaseModel

from hardware.machine.wifi import WifiState


class CameraHealth(BaseModel):
    name: str
    simulated: bool
    error: str | None = None
    remark: str | None = None
    """Why it gives no picture, although nothing is broken."""


class Health(BaseModel):
    camera: CameraHealth
    storage_error: str | None
    link: str
    wifi: WifiState | None = None
