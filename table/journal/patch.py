"""The difference between two JSON objects, so that a step of undo stores only what changed."""

from typing import Any

Json = dict[str, Any]
Patch = list[tuple[list[str], Any] | tuple[list[str]]]
"""Paths of keys, each with the value to put there, or alone if the key is to go."""


def difference(source: Json, target: Json, path: tuple[str, ...] = ()) -> Patch:
    patch: Patch = [([*path, key],) for key in source if key not in target]
    for key, value in target.items():
        if key in source and source[key] is value:
            continue
        if isinstance(value, dict) and isinstance(source.get(key), dict):
            patch += difference(source[key], value, (*path, key))
        elif key not in source or source[key] != value:
            patch.append(([*path, key], value))
    return patch


def apply(patch: Patch, source: Json) -> None:
    """Turns the source into the target that the patch was made for."""
    for path, *value in patch:
        parent = source
        for key in path[:-1]:
            parent = parent[key]
        if value:
            parent[path[-1]] = value[0]
        else:
            del parent[path[-1]]
