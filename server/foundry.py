"""Serves the Foundry VTT module."""

import io
import json
import zipfile
from pathlib import Path

from fastapi import Request, Response

from server.site import Site

MODULE = Path(__file__).parents[1] / "integrations/foundry/charmtray"


def attach(site: Site) -> None:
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
