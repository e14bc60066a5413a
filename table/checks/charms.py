"""The table's *charm on* settings."""

from pydantic import Field

from rules.charm import CharmOn, number
from rules.dice import Die, Kind
from table.model import Model


class Charms(Model):
    table: CharmOn | None = None
    """None until somebody has said, or until the first confirmed symbol has shown it."""
    colors: dict[str, CharmOn] = Field(default_factory=dict)

    def __hash__(self) -> int:
        return hash((self.table, frozenset(self.colors.items())))

    def chosen(self, color: str) -> CharmOn | None:
        return self.colors.get(color, self.table)

    def on(self, color: str) -> CharmOn:
        return self.chosen(color) or CharmOn.SIX

    def explains(self, die: Die) -> bool:
        """False for a symbol, until its kind or a setting says which number it replaces."""
        side = die.side
        return not side.charm or side.number is not None or self.chosen(die.color) is not None

    def kind_of(self, die: Die) -> Kind | None:
        """Its own, or for a symbol the one that the settings make of it."""
        on = self.chosen(die.color)
        return die.kind or (Kind.with_symbol(int(on)) if on and die.side.charm else None)

    def following(self, kind: Kind | None) -> Kind | None:
        """None for the table's usual symbol, so that a color's or a character's setting holds for
        it. A design that was confirmed for the other number keeps its kind."""
        return None if self.table and kind == Kind.with_symbol(int(self.table)) else kind

    def number(self, die: Die) -> int:
        return number(die, self.on(die.color))

    @property
    def for_table(self) -> CharmOn:
        return self.table or CharmOn.SIX

    def overridden(self, character: CharmOn | None) -> "Charms":
        """A character's own setting holds for every die that they throw."""
        return self if character is None else Charms(table=character)
