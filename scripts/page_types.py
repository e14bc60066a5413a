"""Writes the page's types from the server's OpenAPI description. `--check` only compares.

openapi-typescript would do this, but it needs TypeScript's JavaScript API, which 7 does not have.
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from charmtray.serving import Options, assemble

Schema = dict[str, Any]

TYPES = Path(__file__).resolve().parents[1] / "server/static/core/contract.d.ts"
COMMAND = ".venv/bin/python -m scripts.page_types"
HEADER = f"// What the server sends and takes. Do not edit: run `{COMMAND}`.\n"
SCALARS = {"integer": "number", "array": "unknown[]", None: "unknown"}


def type_name(component: str) -> str:
    """The class's name. Where two classes share one, FastAPI gives the path of each module:
    table__games__underfoot__forms__Open becomes UnderfootOpen, after its package."""
    *modules, name = component.split("__")
    package = modules[-2:][0] if modules else ""
    return package.title().replace("_", "") + name.replace("-", "").replace("_", "")


def references(node: object) -> Iterator[str]:
    if isinstance(node, dict):
        if isinstance(node.get("$ref"), str):
            yield node["$ref"].rpartition("/")[2]
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from references(child)


class Writer:
    """The page may leave out a field that has a default, but the server sends every field."""

    def __init__(self, description: Schema) -> None:
        self.components: dict[str, Schema] = description["components"]["schemas"]
        operations = [each for path in description["paths"].values() for each in path.values()]
        self.taken: set[str] = set()
        """The components that a request's body can hold."""
        found = set(references([each.get("requestBody") for each in operations]))
        while new := found - self.taken:
            self.taken |= new
            found = set(references([self.components[name] for name in new]))

    def declarations(self) -> str:
        # FastAPI makes a Body_ component of a route's loose arguments.
        names = sorted((each for each in self.components if "Body_" not in each), key=type_name)
        return "\n".join([HEADER, *map(self._declaration, names)])

    def _declaration(self, component: str) -> str:
        name, schema = type_name(component), self.components[component]
        sent = component not in self.taken
        if "properties" not in schema:
            members = self._members(schema, sent=False)
            body = "".join(f"\n  | {each}" for each in members) if members[1:] else f" {members[0]}"
            return f"export type {name} ={body};\n"
        lines = [f"export interface {name} {{"]
        for field, value in schema["properties"].items():
            given = sent or field in schema.get("required", ()) or "const" in value
            lines.append(f"  {field}{'' if given else '?'}: {self._type(value, sent)};")
        return "\n".join([*lines, "}\n"])

    def _type(self, schema: Schema, sent: bool) -> str:
        return " | ".join(self._members(schema, sent))

    def _members(self, schema: Schema, sent: bool) -> list[str]:
        """The members of a union, or else the one type."""
        match schema:
            case {"$ref": reference}:
                component = reference.rpartition("/")[2]
                name = type_name(component)
                both_ways = component in self.taken and "properties" in self.components[component]
                return [f"Required<{name}>" if sent and both_ways else name]
            case {"const": value}:
                return [json.dumps(value)]
            case {"enum": values}:
                return [json.dumps(value) for value in values]
            case {"anyOf": options} | {"oneOf": options}:
                members = {member for each in options for member in self._members(each, sent)}
                return sorted(members, key=lambda member: (member == "null", member))
            case {"prefixItems": items}:
                return [f"[{', '.join(self._type(item, sent) for item in items)}]"]
            case {"items": items}:
                item = self._type(items, sent)
                return [f"({item})[]" if "|" in item else f"{item}[]"]
            case {"type": "object"}:
                values = schema.get("additionalProperties")
                value = self._type(values, sent) if isinstance(values, dict) else "unknown"
                return [f"Record<string, {value}>"]
        return [SCALARS.get(schema.get("type")) or schema["type"]]


def describe_server() -> Schema:
    with tempfile.TemporaryDirectory() as data, ExitStack() as stack:
        options = Options("demo", "127.0.0.1", 0, Path(data), None, host_names=[], webhook=None)
        return assemble(options, stack).app.openapi()


def main() -> None:
    types = Writer(describe_server()).declarations()
    if "--check" not in sys.argv:
        TYPES.write_text(types, encoding="utf-8")
    elif TYPES.read_text(encoding="utf-8") != types:
        sys.exit(f"{TYPES.name} is out of date: run `{COMMAND}`.")


if __name__ == "__main__":
    main()
