"""How one state differs from the last. Most of a page's state, such as the log, stays the same."""

from typing import Any


def change(old: Any, new: Any) -> dict[str, Any]:
    """`core/stream.js` applies it. It has one of three keys.

    `keys`: the change to each value of an object that differs. `items`: for each item of a list,
    its place in the old list, or the item in brackets. `value`: the new value.
    """
    if isinstance(old, dict) and isinstance(new, dict) and list(old) == list(new):
        return {"keys": {key: change(old[key], new[key]) for key in new if old[key] != new[key]}}
    if isinstance(old, list) and isinstance(new, list):
        return {"items": [old.index(item) if item in old else [item] for item in new]}
    return {"value": new}
