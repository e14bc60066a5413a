"""Liar's Dice in words."""

from rules import liars_dice
from rules.dice import CHARM, NUMBERS, Die
from rules.doubts import variants
from table.checks.asks import Ask
from table.checks.check import Outcome
from table.checks.ledger import Trouble, parts_of
from table.commands import Command
from table.games.liars_dice.check import Showdown
from table.games.liars_dice.forms import BankCup, Player, SetDice, StartGame
from table.games.liars_dice.sheets import LiarsSheets
from table.gathering.throw import RecordedDie
from table.grammar import dice_count, in_sentence, listed
from table.play.campaign import Campaign
from table.views.game import GameWords, Offer
from table.views.models import Action, DieView, GameSheets, Question, Tone, Verdict
from table.views.questions import ways_to_fewer

_UNITS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
NUMBER_WORDS = (
    *_UNITS,
    *("ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"),
    *("eighteen", "nineteen", "twenty", *(f"twenty-{unit}" for unit in _UNITS), "thirty"),
)
"""A bid is spoken as "five 4s", and "5 4s" is easily misread."""


class LiarsDiceSheetsView(GameSheets):
    faces: tuple[str, ...] = NUMBERS
    """Those that can be bid on."""
    wild: str
    most_dice: int = liars_dice.MOST_DICE
    players: tuple[Player, ...]
    winner: str | None
    most_players: int = liars_dice.PLAYERS[-1]
    most_dice_each: int = liars_dice.STARTING_DICE
    again: StartGame
    """Starts a game like this one."""


class LiarsWords(GameWords[Showdown, LiarsSheets]):
    def sheets(self, sheets: LiarsSheets, state: Campaign) -> GameSheets:
        still_in = [player.name for player in sheets.players if player.dice]
        names = tuple(player.name for player in sheets.players)
        return LiarsDiceSheetsView(
            wild=str(int(state.charms.for_table)),
            players=sheets.players,
            winner=still_in[0] if len(still_in) == 1 else None,
            again=StartGame(players=names, dice=sheets.starting_dice),
        )

    def edited(self, command: Command, before: LiarsSheets, after: LiarsSheets) -> str:
        if isinstance(command, SetDice):
            return f"{after.player(command.player).name} now has {dice_count(command.dice)}."
        if not after.players:
            return "The players left the game."
        names = listed(player.name for player in after.players)
        return f"{names} began a game with {dice_count(after.starting_dice)} each."

    def title(self, check: Showdown) -> str:
        form = check.form
        face = f"{'wild' if form.face == CHARM else form.face}{'s' * (form.count > 1)}"
        bid = f"{NUMBER_WORDS[form.count - 1].capitalize()} {face}"
        by = (f", challenged by {one.name}" for one in check.players if one.id == form.challenger)
        return f"{bid} among {dice_count(check.policy.most)}{''.join(by)}"

    @staticmethod
    def story(who: str, title: str, dice: str | None) -> str:
        bid = f"{who} bid {in_sentence(title)}"
        return f"{bid}, and the dice showed {dice}" if dice else bid

    def trouble(self, sheets: LiarsSheets, trouble: Trouble) -> str:
        name = sheets.player(parts_of(trouble.account)[1]).name
        return (
            f"{name} has since {'got that die back' if trouble.is_full else 'lost their last die'}."
        )

    def before_throw(self, check: Showdown) -> Offer:
        most = check.policy.most
        seen = check.meanings() or [check.meaning(0, Die(face)) for face in check.form.hand]
        chance = liars_dice.chance(check.bid, check.charms.for_table, most - len(seen), sum(seen))
        missing = dice_count(most - len(check.dice))
        if not check.dice:
            return Offer(f"Slide in all {missing}, or one cup at a time", chance)
        if not check.pool.unbanked:
            return Offer(f"{missing} to go: clear the tray and slide in the next cup", chance)
        bank = Action(label="Bank this cup", command=BankCup(check=check.id), primary=True)
        prompt = f"{missing} to go: add them, or bank these and clear the tray"
        return Offer(prompt, chance, actions=(bank,))

    def verdict(self, check: Showdown, outcome: Outcome) -> Verdict:
        # Doubts that could not change who was right were not asked, so they widen the count.
        ways = [
            {check.meaning(0, die) for die in variants(one.reading, one.doubts, check.vocabulary)}
            for one in check.dice
        ]
        least, most = sum(map(min, ways)), sum(map(max, ways))
        count = least if least == most else f"{least} to {most}"
        call = "The bid stands" if outcome.success else "Liar!"
        tally = f"Counted {count} against a bid of {check.form.count}"
        consequences, winner = _consequences(check, outcome.success)
        if winner:
            details = (call, tally, *consequences)
            return Verdict(headline=f"{winner} wins the game!", tone="success", details=details)
        tone: Tone = "success" if outcome.success else "failure"
        return Verdict(headline=call, tone=tone, details=(tally, *consequences))

    def question(self, check: Showdown, ask: Ask) -> Question | None:
        if ask.kind != "too_many":
            return None
        count, answers = len(check.dice), ways_to_fewer(check)
        if count <= liars_dice.MOST_DICE:
            amend = check.form.but(in_play=count, amends=check.id)
            answers.insert(0, Action(label=f"There are {count} in play", command=amend))
        return Question(
            kind="too_many",
            text=f"That makes {dice_count(count)}, with {check.policy.most} in play. "
            "Take the extra ones out, or say which is right.",
            answers=tuple(answers),
        )

    def die(self, check: Showdown, die: RecordedDie, shown: DieView) -> DieView:
        return shown.but(conversion=f"{die.face} is wild" if check.is_wild(die.die) else None)


def _consequences(check: Showdown, bid_stands: bool) -> tuple[list[str], str | None]:
    """With who has won the game, if that is over."""
    if (loser := check.loser(bid_stands)) is None:
        return [f"The {'bidder' if bid_stands else 'challenger'} was right"], None
    seat = [player.id for player in check.players].index(loser)
    left = [max(0, player.dice - (player.id == loser)) for player in check.players]
    name = check.players[seat].name
    if left[seat]:
        return [f"{name} loses a die, and opens the next round"], None
    opener = check.players[liars_dice.next_opener(left, seat)].name
    if sum(map(bool, left)) == 1:
        return [f"{name} is out"], opener
    return [f"{name} is out", f"{opener} opens the next round"], None
