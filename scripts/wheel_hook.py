"""Moves the repository's top-level packages inside `charmtray` as the wheel is built.

Names such as `rules` and `server` would clash with other packages and with users' own files.
An editable install refers to the checkout, and so keeps the top-level names.
Only import statements are rewritten, so shipped code must not name one of its modules in a string.
"""

import ast
import re
import shutil
import tempfile
from collections.abc import Collection
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = "charmtray"


def relocate(source: str, modules: Collection[str]) -> str:
    """The source as it must be once `modules` lie inside the package. Lines keep their numbers."""
    # Columns count bytes, and going backward keeps those still to come true.
    lines = source.encode().splitlines(keepends=True)
    imports = [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Import | ast.ImportFrom)]
    for node in sorted(imports, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        line = lines[node.lineno - 1]
        before, statement = line[: node.col_offset], line[node.col_offset :]
        if isinstance(node, ast.ImportFrom):
            if node.level == 0 and node.module in modules:
                statement = re.sub(rb"from\s+", f"from {PACKAGE}.".encode(), statement, count=1)
        elif any(alias.name in modules for alias in node.names):
            plain = "; ".join(_plain_import(alias, modules) for alias in node.names)
            statement = plain.encode() + line[node.end_col_offset :]
        lines[node.lineno - 1] = before + statement
    return b"".join(lines).decode()


def _plain_import(alias: ast.alias, modules: Collection[str]) -> str:
    if alias.name not in modules:
        return f"import {ast.unparse(alias)}"
    if alias.asname:
        return f"import {PACKAGE}.{ast.unparse(alias)}"
    # `import vision.reader` binds the name `vision`.
    return f"import {PACKAGE}.{alias.name}; from {PACKAGE} import {alias.name.partition('.')[0]}"


class RelocatingHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = Path(tempfile.mkdtemp())
        if version == "editable":
            return
        root = Path(self.root)
        files = {path: path for path in self._files_in(PACKAGE)}
        modules = set()
        for package in self.config["packages"]:
            if any((root / PACKAGE / name).exists() for name in (package, f"{package}.py")):
                raise ValueError(f"{PACKAGE}/{package} is where {package}/ must go: rename it.")
            for path in self._files_in(package):
                files[path] = PACKAGE / path
                if path.suffix == ".py":
                    modules.add(".".join(path.with_suffix("").parts).removesuffix(".__init__"))
        for path, target in files.items():
            source = root / path
            if path.suffix == ".py":
                text = relocate(source.read_text(encoding="utf-8"), modules)
                source = self._scratch / target
                source.parent.mkdir(parents=True, exist_ok=True)
                source.write_text(text, encoding="utf-8")
            build_data["force_include"][str(source)] = target.as_posix()

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self._scratch)

    def _files_in(self, package: str) -> list[Path]:
        """All but those that .gitignore or the wheel's `exclude` names."""
        found = (path for path in Path(self.root, package).rglob("*") if path.is_file())
        relative = (path.relative_to(self.root) for path in found)
        return [path for path in relative if not self.build_config.path_is_excluded(str(path))]
