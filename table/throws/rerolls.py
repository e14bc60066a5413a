"""The ways in which a throw may be a reroll, whether or not the policy allows it."""

from collections.abc import Iterator
from itertools import combinations, permutations

from rules.dice import Doubt, Source
from table.checks.check import Check
from table.gathering.throw import Dice, RecordedDie, Throw
from table.throws.meanings import Fit, Meaning


def explain(throw: Throw, check: Check) -> list[Meaning]:
    ways = _die_by_die if check.policy.per_die else _as_a_handful
    return list(ways(throw, check, check.free_dice))


def came_too_late(throw: Throw, check: Check) -> list[RecordedDie]:
    """The dice of a check that has just been settled, if a plain roll looks like their reroll."""
    lifted = [die for die in check.dice if throw.lifted(die)]
    just_settled = check.policy.per_die and check.outcome and not check.closed
    if not just_settled or len(lifted) != len(throw.thrown) or not _is_anchored(throw, check):
        return []
    return [die for die in lifted if any(new.could_be(die) for new in throw.thrown)]


def _is_anchored(throw: Throw, check: Check) -> bool:
    """The next player's turn begins with lifting dice too, but as a rule with all of them."""
    return any(map(throw.stayed, check.dice)) or (check.policy.per_die and len(check.dice) == 1)


def _die_by_die(throw: Throw, check: Check, free: Dice) -> Iterator[Meaning]:
    """There are few dice, and it matters which became which, so every way is listed."""
    gone = [die for die in check.dice if not throw.stayed(die)]
    again = [die for die in check.dice if die.to_throw_again]
    asked_for = len(again) == len(throw.thrown) and not any(
        throw.lifted(die) for die in check.dice if die not in again
    )
    anchored = _is_anchored(throw, check)
    evident = asked_for or (anchored and all(throw.lifted(die) and die in free for die in gone))
    ways = list(_pairings(throw, again if asked_for else gone or check.dice, check))
    for old, new in [way for way in ways if _colors_fit(*way)] or ways:
        lawful = all(die in free for die in old)
        if not (gone or asked_for) or not _colors_fit(old, new):
            fit = Fit.REMOTE
        elif lawful:
            fit = Fit.EVIDENT if evident else Fit.POSSIBLE
        else:
            fit = Fit.POSSIBLE if anchored and all(map(throw.lifted, old)) else Fit.REMOTE
        if lawful or _colors_fit(old, new):
            yield Meaning("reroll", fit, rerolled(check, old, new), old, new, lawful)


def _pairings(throw: Throw, dice: Dice, check: Check) -> Iterator[tuple[Dice, Dice]]:
    thrown = throw.thrown
    for old in combinations(dice, len(thrown)):
        for new in permutations(thrown):
            if not _may_show_all(throw, check):
                yield old, new
                continue
            # The dice that look the same stayed, or one of them landed as it lay.
            changed = [at for at, die in enumerate(old) if not _looks_like(new[at], die)]
            for places in (changed, *(sorted({*changed, at}) for at in range(len(old)))):
                way = [old[at] for at in places], [new[at] for at in places]
                if places and (places == changed or all(map(check.may_reroll, way[0]))):
                    yield way


def _as_a_handful(throw: Throw, check: Check, free: Dice) -> Iterator[Meaning]:
    """There may be many dice, and it only matters which of them were thrown."""
    policy, lying = check.policy, _is_anchored(throw, check)
    new = _without_kept(throw, check, free)
    lifted = [die for die in check.dice if throw.lifted(die)]
    gone = [die for die in free if not throw.stayed(die)]
    too_few_for_a_roll = len(throw.thrown) < policy.least
    if not new or len(gone) < len(new):
        # One of the lifted dice may have missed the tray.
        if lying and len(lifted) >= len(throw.thrown):
            old, new = _paired(lifted, throw.thrown)
            possible = bool(gone) or (policy.rerolls > 0 and _colors_fit(old, new))
            evident = too_few_for_a_roll and len(lifted) == len(new)
            fit = Fit.EVIDENT if evident else Fit.POSSIBLE if possible else Fit.REMOTE
            yield Meaning("reroll", fit, rerolled(check, old, new), old, new, lawful=False)
        return
    alike = [die for die in gone if any(one.could_be(die) for one in new)]
    same_colors = len(alike) >= len(new) and _colors_fit(*_paired(alike, new))
    as_ruled = same_colors and (not policy.together or len(new) == len(free))
    if throw.named or (as_ruled and lying and lifted == gone and len(gone) == len(new)):
        fit = Fit.EVIDENT
    elif lying or too_few_for_a_roll or (as_ruled and not (check.moved_on and len(new) > 1)):
        fit = Fit.POSSIBLE
    else:
        fit = Fit.REMOTE
    yield from _choosing(throw, check, alike if same_colors else gone, new, fit)


def _choosing(throw: Throw, check: Check, gone: Dice, new: Dice, fit: Fit) -> Iterator[Meaning]:
    """If more dice are gone than came back, players name the thrown or the kept ones, whichever
    are fewer, one at a time."""
    kept = len(gone) - len(new)
    named = [die for die in gone if die.id in throw.named]
    rest = [die for die in gone if die not in named]
    if (missing := min(kept, len(new)) - len(named)) <= 0:
        old, new = _paired(rest if kept < len(new) else named, new)
        yield Meaning("reroll", fit, rerolled(check, old, new), old, new)
        return
    for die in sorted(rest, key=lambda die: die.name):
        yield Meaning(
            "kept" if kept < len(new) else "thrown",
            min(fit, Fit.POSSIBLE),
            old=[die],
            throw=throw.but(named=(*throw.named, die.id)),
            missing=missing,
        )


def _may_show_all(throw: Throw, check: Check) -> bool:
    """A photo, or a typed list, may also hold the dice that stayed."""
    return throw.source in (Source.PHOTO, Source.TYPED) and len(throw.thrown) == len(check.dice)


def _without_kept(throw: Throw, check: Check, free: Dice) -> Dice:
    new = list(throw.thrown)
    for die in check.dice if _may_show_all(throw, check) else ():
        if die not in free:
            same = next((one for one in new if _looks_like(one, die)), None)
            if same is None:
                return throw.thrown
            new.remove(same)
    return new


def _looks_like(new: RecordedDie, old: RecordedDie) -> bool:
    return new.face == old.face and new.could_be(old)


def _paired(old: Dice, new: Dice) -> tuple[Dice, Dice]:
    """For each new die an old one, of its color as far as those go."""
    left = sorted(old, key=lambda die: die.has_unknown_color)
    new = sorted(new, key=lambda die: die.has_unknown_color)
    chosen = []
    for die in new:
        chosen.append(next((one for one in left if die.could_be(one)), left[0]))
        left.remove(chosen[-1])
    return chosen, new


def _colors_fit(old: Dice, new: Dice) -> bool:
    return all(after.could_be(before) for before, after in zip(old, new, strict=True))


def rerolled(check: Check, old: Dice, new: Dice) -> Check:
    """A die that may not be thrown again keeps its value, and in a handful so do the others."""
    per_die, pool, pairs = check.policy.per_die, check.pool, list(zip(old, new, strict=True))
    free = {die.id for die in check.free_dice}
    if not per_die and not all(die.id in free for die in old):
        free = set()
    unnamed = {before.color for before, after in pairs if after.has_unknown_color}
    for before, after in pairs:
        if before.id not in free:
            pool = pool.replacing(before, before.but(tray_id=after.tray_id, refused=per_die))
            continue
        earlier = before.earlier if per_die and before.is_cocked else before.but(earlier=None)
        die = after.but(batch=before.batch, earlier=earlier)
        if per_die or after.has_unknown_color:
            # It is the same die, so it has the old one's color, if it is known which that was.
            doubts = tuple(doubt for doubt in die.doubts if doubt is not Doubt.COLOR)
            die = die.but(color=before.color, doubts=doubts)
            if Doubt.COLOR in before.doubts or (len(unnamed) > 1 and not per_die):
                die = die.doubting(Doubt.COLOR)
        pool = pool.replacing(before, die)
    refused = tuple(die.id for die in old if die.id not in free)
    return check.with_pool(pool.but(refused=refused, made=pool.made + (not (per_die or refused))))


def rechecked(check: Check) -> Check:
    """A correction may rule out a die's reroll, and another may allow it again."""
    pool = check.pool
    for die in pool.dice if check.policy.per_die else ():
        if die.earlier and not check.may_reroll(die):
            other = die.earlier.but(later=die.but(earlier=None))
        elif die.later and check.may_reroll(die):
            other = die.later.but(earlier=die.but(later=None))
        else:
            continue
        pool = pool.replacing(die, other.but(color=die.color, tray_id=die.tray_id))
    return check.but(pool=pool)
