"""How one state differs from the last. Most of a page's state, such as the log, stays the same."""

from typing import Any

from pydantic import BaseModel


def change(old: Any, new: Any) -> dict[str, Any]:
    """`core/stream.js` applies it, as JSON. It has one of three keys.

    `keys`: the change to each value of an object that differs. `items`: for each item of a list,
    its place in the old list, or the item in brackets. `value`: the new value.

    Models are compared as they are, since making JSON of what has not changed would take longest.
    """
    if isinstance(new, BaseModel) and type(old) is type(new):
        sent = [name for name, field in type(new).model_fields.items() if not field.exclude]
        old, new = ({name: getattr(model, name) for name in sent} for model in (old, new))
    if isinstance(old, dict) and isinstance(new, dict) and list(old) == list(new):
        differ = (key for key in new if old[key] is not new[key] and old[key] != new[key])
        return {"keys": {key: change(old[key], new[key]) for key in differ}}
    if isinstance(old, list | tuple) and isinstance(new, list | tuple):
        places = {id(item): place for place, item in enumerate(old)}
        return {"items": [places.get(id(item), [item]) for item in new]}
    return {"value": new}
