"""Writes the page's types and routes from the server's OpenAPI description. `--check` compares.

openapi-typescript would do this, but it needs TypeScript's JavaScript API, which 7 does not have.
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from charmtray.serving import Options, assemble
from hardware.machine.radio import Radio
from hardware.machine.wifi import WifiKeeper
from server import recovery
from table.errors import StorageError

Schema = dict[str, Any]

FOLDER = Path(__file__).resolve().parents[1] / "server/static/core"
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


class Route(NamedTuple):
    name: str
    """That of its function in Python, in camel case."""
    method: str
    path: str
    operation: Schema


def page_routes(description: Schema) -> Iterator[Route]:
    for path, operations in description["paths"].items():
        if path.startswith(("/ui/", "/pair")):
            for method, operation in operations.items():
                name = operation["summary"].replace(" ", "")
                yield Route(name[0].lower() + name[1:], method.upper(), path, operation)


def json_in(message: Schema) -> Schema:
    return dict(message.get("content", {}).get("application/json", {}).get("schema", {}))


class Writer:
    """The page may leave out a field that has a default, but the server sends every field."""

    def __init__(self, description: Schema) -> None:
        self.components: dict[str, Schema] = description["components"]["schemas"]
        operations = [each for path in description["paths"].values() for each in path.values()]
        self.routes = sorted(page_routes(description))
        self.taken: set[str] = set()
        """The components that a request's body can hold."""
        found = set(references([each.get("requestBody") for each in operations]))
        while new := found - self.taken:
            self.taken |= new
            found = set(references([self.components[name] for name in new]))

    def declarations(self) -> str:
        names = sorted(self.components, key=type_name)
        routes = "".join(f"  {each.name}: {self._signature(each)};\n" for each in self.routes)
        interface = f"export interface Routes {{\n{routes}}}\n"
        return "\n".join([HEADER, *map(self._declaration, names), interface])

    def route_table(self) -> str:
        rows = (f'  {name}: ["{method}", "{path}"],\n' for name, method, path, _ in self.routes)
        return f"{HEADER}\nexport const ROUTES = {{\n{''.join(rows)}}};\n"

    def _signature(self, route: Route) -> str:
        """It takes its body if that is JSON, and otherwise what goes into its address."""
        fields = [
            f"{each['name']}{'' if each['required'] else '?'}: {self._type(each['schema'], False)}"
            for each in route.operation.get("parameters", ())
        ]
        takes = f"{{ {'; '.join(fields)} }}" if fields else "undefined"
        if body := json_in(route.operation.get("requestBody", {})):
            takes = self._type(body, sent=False)
        answer = json_in(route.operation["responses"].get("200", {}))
        return f"{{ takes: {takes}; gives: {self._type(answer, sent=True) if answer else 'null'} }}"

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
        # The keeper is never started. It is there so that an installed Pi's commands are too.
        wifi = WifiKeeper(Radio())
        options = Options("demo", "127.0.0.1", 0, Path(data), None, [], webhook=None, wifi=wifi)
        site = assemble(options, stack)
        recovery.attach(site, Path(data), StorageError(), restart=lambda: None)
        return site.app.openapi()


def main() -> None:
    writer = Writer(describe_server())
    files = {"contract.d.ts": writer.declarations(), "routes.js": writer.route_table()}
    for name, text in files.items():
        if "--check" not in sys.argv:
            (FOLDER / name).write_text(text, encoding="utf-8")
        elif (FOLDER / name).read_text(encoding="utf-8") != text:
            sys.exit(f"{name} is out of date: run `{COMMAND}`.")


if __name__ == "__main__":
    main()
