"""Serves the Foundry VTT module, and lets players name the sites that may read their rolls."""

import io
import json
import zipfile
from pathlib import Path
from typing import Annotated, Literal

from fastapi import Request, Response
from pydantic import BaseModel, Field

from hardware.small_file import SmallFile
from server.origins import origin_of
from server.site import Site
from table.errors import RefusedError

MODULE = Path(__file__).parents[1] / "integrations/foundry/charmtray"
MOST_SITES = 20

Address = Annotated[str, Field(max_length=500)]


class _Saved(BaseModel):
    version: Literal[1] = 1
    origins: list[str] = []


def attach_module(site: Site) -> None:
    """These routes need no table code, so they must hold nothing of this table's."""

    @site.router.get("/foundry/module.json", include_in_schema=False)
    def manifest(request: Request) -> Response:
        return Response(_manifest(request), media_type="application/json")

    @site.router.get("/foundry/charmtray.zip", include_in_schema=False)
    def download(request: Request) -> Response:
        files = {path.name: path.read_bytes() for path in MODULE.iterdir() if path.is_file()}
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for name, file in (files | {"module.json": _manifest(request)}).items():
                archive.writestr(name, file)
        return Response(content.getvalue(), media_type="application/zip")


def _manifest(request: Request) -> bytes:
    """With the addresses from which Foundry installs the module, and later updates it."""
    folder = f"{request.base_url}foundry"
    addresses = {"manifest": f"{folder}/module.json", "download": f"{folder}/charmtray.zip"}
    return json.dumps(json.loads((MODULE / "module.json").read_bytes()) | addresses).encode()


def attach_origins(data: Path, site: Site) -> None:
    file = SmallFile(data / "origins.json", _Saved.model_validate_json)
    from_options = site.origins
    allowed: list[str] = []

    def use(origins: list[str]) -> None:
        allowed[:] = origins
        site.origins = list(dict.fromkeys([*from_options, *origins]))
        site.station.show("origins", origins)

    def save(origins: list[str]) -> None:
        file.write(_Saved(origins=origins))
        use(origins)

    def allow(address: Address) -> None:
        origin = origin_of(address)
        if len(allowed) >= MOST_SITES:
            raise RefusedError(f"At most {MOST_SITES} sites can be allowed: remove one first.")
        save(sorted({*allowed, origin}))

    def remove(origin: Address) -> None:
        save([each for each in allowed if each != origin])
        # That site may be following the rolls. All others connect again by themselves.
        site.end_streams()

    use((file.load("allow Foundry's address again") or _Saved()).origins)
    site.commands.add("origins.allow", allow)
    site.commands.add("origins.remove", remove)
