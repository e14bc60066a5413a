"""The table's *charm on* settings."""

from pydantic import Field

from rules.charm import CharmOn
from rules.dice import Color
from table.model import Model


class Charms(Model):
    table: CharmOn | None = None
    """None until somebody has said, which they are asked to at the first symbol."""
    colors: dict[Color, CharmOn] = Field(default_factory=dict)

    def chosen(self, color: str) -> CharmOn | None:
        return self.colors.get(Color(color), self.table)

    def on(self, color: str) -> CharmOn:
        return self.chosen(color) or CharmOn.SIX

    @property
    def for_table(self) -> CharmOn:
        return self.table or CharmOn.SIX

    def overridden(self, character: CharmOn | None) -> "Charms":
        """A character's own setting holds for every die that they throw."""
        return self if character is None else Charms(table=character)
