"""The players of a game of Liar's Dice, and the dice that each has left."""

from typing import Literal, Self

from rules.dice import FACES
from rules.liars_dice import PLAYERS, STARTING_DICE
from table.checks.charms import Charms
from table.checks.check import Check
from table.checks.game import NewId, Sheets, refuse_repeats
from table.checks.ledger import Account, parts_of
from table.commands import OpenCheck, SheetCommand
from table.errors import RefusedError
from table.games.liars_dice import forms
from table.games.liars_dice.check import Showdown, dice_account
from table.games.liars_dice.forms import Player
from table.gathering.pool import Policy
from table.grammar import dice_count


class LiarsSheets(Sheets):
    game: Literal["liars-dice"] = "liars-dice"
    players: tuple[Player, ...] = ()
    """In the order of play."""
    starting_dice: int = STARTING_DICE

    def edit(self, command: SheetCommand, new_id: NewId) -> Self:
        if isinstance(command, forms.SetDice):
            return self.with_balance(dice_account(command.player), command.dice)
        assert isinstance(command, forms.StartGame)
        if not command.players:
            return self.but(players=())
        if len(command.players) not in PLAYERS:
            raise RefusedError(f"A game takes {PLAYERS[0]} to {PLAYERS[-1]} players: add another.")
        refuse_repeats(command.players, "a player")
        players = (Player(id=new_id(), name=name, dice=command.dice) for name in command.players)
        return self.but(players=tuple(players), starting_dice=command.dice)

    def player(self, key: int) -> Player:
        for player in self.players:
            if player.id == key:
                return player
        raise RefusedError("That player is not in this game: choose another.")

    def accounts(self) -> dict[str, Account]:
        return {
            dice_account(player.id): Account(player.dice, STARTING_DICE, must_fit=True)
            for player in self.players
        }

    def with_balance(self, account: str, value: int) -> Self:
        changed = self.player(parts_of(account)[1]).but(dice=value)
        return self.but(players=tuple(changed if p.id == changed.id else p for p in self.players))

    def again(self, check: Check) -> OpenCheck | None:
        assert isinstance(check, Showdown)
        # Among players, the next round has other dice and another bid.
        return None if check.players else check.form.but(hand=())

    def has_left_behind(self, check: Check) -> bool:
        assert isinstance(check, Showdown)
        seated = {player.id for player in self.players}
        return any(player.id not in seated for player in check.players)

    def _rivals(self, form: forms.Open) -> list[Player]:
        """The bidder and the challenger, if the showdown has players."""
        if form.bidder is None and form.challenger is None:
            return []
        if form.bidder is None or form.challenger in (None, form.bidder):
            raise RefusedError("Choose who made the bid, and another player who challenged it.")
        rivals = [self.player(key) for key in (form.bidder, form.challenger or 0)]
        if out := next((player for player in rivals if not player.dice), None):
            raise RefusedError(f"{out.name} is out: choose another player, or start a new game.")
        return rivals

    def open(self, form: OpenCheck, charms: Charms, amended: Check | None) -> Showdown:
        assert isinstance(form, forms.Open)
        # Dice lost in later rounds were there for a past one.
        past = amended.players if isinstance(amended, Showdown) and amended.is_past else ()
        then = self.but(players=past or self.players)
        rivals = then._rivals(form)
        in_play = form.in_play or sum(player.dice for player in then.players)
        if not in_play:
            raise RefusedError("Say how many dice are in play, or start a game with players.")
        if (named := max(form.count, len(form.hand))) > in_play:
            raise RefusedError(
                f"That takes {dice_count(named)}, with only {in_play} in play: "
                "lower it, or put more dice in play."
            )
        if not {form.face, *form.hand} <= set(FACES):
            raise RefusedError("A bid and a hand are made of the faces 1 to 6 and the charm.")
        return Showdown(
            form=form,
            character=rivals[0].name if rivals else None,
            policy=Policy(least=in_play, most=in_play, whole_tray=True),
            charms=charms,
            players=then.players if rivals else (),
        )
