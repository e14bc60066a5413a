"""A Blood & Bile player's real options, each with its odds."""

from fractions import Fraction

from rules import blood_and_bile as rules
from rules.blood_and_bile import Move, Prospect, Stakes
from table.games.blood_and_bile.check import BloodCheck, in_order
from table.games.blood_and_bile.forms import Keep
from table.grammar import colors_text
from table.views.models import Action, Advice, Chance


def on_choosing(check: BloodCheck) -> tuple[Advice, ...]:
    """For each number of dice, the handful with most that may be rerolled, since no other of that
    size does better. Not every asset suits every action, so the figures assume none, and those
    with one are given beside them."""
    blood, stakes, asset = check.blood, check.stakes, bool(check.assets)
    color = rules.COLOR_OF[check.form.trait]
    liked = sorted(blood, key=lambda one: (one != color, -blood.count(one)))
    handfuls = [in_order(liked[:count]) for count in range(1, len(liked[: rules.MOST_DICE]) + 1)]

    def prospect(handful: tuple[str, ...], asset: bool = False) -> Prospect:
        return rules.prospect(len(handful), handful.count(color), stakes, asset=asset)

    def rank(handful: tuple[str, ...]) -> tuple[Fraction, ...]:
        # Where nothing but an asset can succeed, the handfuls are told apart with one.
        needs_asset = asset and stakes.difficulty > max(rules.SIDES)
        return prospect(handful, needs_asset).rank(stakes)[:3]

    best = max(map(rank, handfuls))
    rows = []
    for handful in handfuls:
        row = _row(colors_text(handful), prospect(handful), stakes)
        if asset:
            helped = _row("", prospect(handful, True), stakes)
            figures = filter(None, (helped.chance.percent, helped.successes, helped.cost))
            row = row.but(with_asset=", ".join(figures))
        rows.append(row.but(colors=handful, best=rank(handful) == best))
    return tuple(rows)


def on_deciding(check: BloodCheck) -> tuple[Advice, ...]:
    """Keeping, each reroll, and the asset on each die where it would help."""
    dice, stakes = check.dice, check.stakes
    options = rules.options(check.hand, stakes, asset=bool(check.assets))
    as_it_stands = options[0].prospect.rank(stakes)[:2]
    best = rules.best_option(options, stakes)
    rows: dict[str, Advice] = {}
    for option in options:
        if option.move is Move.ASSET and option.prospect.rank(stakes)[:2] <= as_it_stands:
            continue
        if option.position is None:
            row = _row("Keep", option.prospect, stakes)
            row = row.but(actions=(Action(label="Keep", command=Keep(check=check.id)),))
        elif option.move is Move.REROLL:
            die = dice[option.position]
            row = _row(f"Reroll the {die.name}", option.prospect, stakes).but(die=die.id)
        else:
            die = dice[option.position]
            actions = tuple(
                Action(label=asset.name, command=Keep(check=check.id, asset=asset.id, die=die.id))
                for asset in check.assets
            )
            row = _row(f"Asset on the {die.name}", option.prospect, stakes)
            row = row.but(die=die.id, actions=actions)
        # Two dice that are alike make one option.
        rows.setdefault(row.label, row.but(best=option is best))
    return tuple(rows.values())


def _row(label: str, prospect: Prospect, stakes: Stakes) -> Advice:
    successes = f"{_figure(prospect.successes)} success{'' if prospect.successes == 1 else 'es'}"
    return Advice(
        label=label,
        chance=Chance.of(prospect.chance),
        cost=f"{_figure(prospect.blood)} blood",
        successes=successes if stakes.extended else None,
    )


def _figure(expected: Fraction) -> str:
    if expected.denominator == 1:
        return str(expected)
    return f"{float(expected):.2f}".replace("0.00", "<0.01")
