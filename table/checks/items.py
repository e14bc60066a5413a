"""The rows of a sheet, such as skills and assets, which stay themselves when they are renamed."""

from collections.abc import Iterable
from typing import TypeVar

from table.checks.game import NewId, refuse_repeats
from table.errors import RefusedError
from table.model import Model, Name, Token


class Item(Model):
    id: Token | None = None
    """None makes a new one. The samples', and those of the first release, are their first names."""
    name: Name


AnyItem = TypeVar("AnyItem", bound=Item)


def identified(items: tuple[AnyItem, ...], what: str, new_id: NewId) -> tuple[AnyItem, ...]:
    """A form's rows as they are to be saved, each with an id."""
    refuse_repeats((item.name for item in items), what)
    saved = tuple(item if item.id else item.but(id=f"#{new_id()}") for item in items)
    if len({item.id for item in saved}) < len(saved):
        raise RefusedError(f"That lists {what} twice: remove one of them.")
    return saved


def find_item(items: Iterable[AnyItem], item_id: str | None) -> AnyItem | None:
    return next((item for item in items if item.id == item_id), None)


def sample_items(*names: str) -> tuple[Item, ...]:
    return tuple(Item(id=name, name=name) for name in names)
