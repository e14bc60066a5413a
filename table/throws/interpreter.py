"""Lists the meanings that a throw may have, weighs them, and says whether players must be asked."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rules.dice import Source
from table.checks.asks import Ask, about_phantoms
from table.checks.check import Check
from table.checks.judging import about_odd_dice, standing_of
from table.commands import Placement
from table.gathering.pool import Pool
from table.gathering.throw import Dice, Throw
from table.throws import cups, rerolls
from table.throws.meanings import NOTHING, Fit, Meaning, distinct

NEW_ROLL = Meaning("new", Fit.EVIDENT)


def interpret(throw: Throw, checks: Sequence[Check], *, untapped: bool) -> Ask | list[Meaning]:
    """The throw's one meaning; or several for players to choose from, the likeliest first; or
    what must be known of its dice before that can be said.

    `checks` are those that may own it, with the one in hand last. With `untapped`, a new roll
    opens a check by itself.
    """
    if not checks:
        return [NEW_ROLL]
    check = checks[-1].without_refusals()
    if check.policy.whole_tray:
        return cups.explain(throw, check) or [NEW_ROLL]
    if not throw.arrived:
        return [NOTHING]
    # The next roll cannot open its check while this one is open, so it waits for the answer.
    pending = standing_of(check).ask if untapped and check.outcome is None else None
    if pending and check.closed:
        return pending
    found = _explain(throw, checks)
    if ask := _about_the_dice(throw, checks, found):
        return ask
    plausible = [meaning for meaning in found if meaning.fit]
    follows = check.policy.follow_up and [meaning.place for meaning in plausible] == ["more"]
    if pending and follows:
        # The answer may change how many dice are called for, or end the roll.
        return pending
    if not plausible and not _awaits_rerolls(check):
        return pending or [NEW_ROLL]
    if [meaning.fit for meaning in plausible] == [Fit.EVIDENT]:
        return plausible
    if check.dice and untapped:
        left = check.but(closed=True, moved_on=True)
        cancels = check.lacks_dice or check.has_too_many
        found.append(Meaning("new", check=left, throw=throw, cancels=cancels))
    elif check.dice and check.policy.per_die and not check.has_too_many:
        found.append(Meaning("new", check=check.but(closed=True)))
    return [*found, Meaning("ignore", check=check.but(pool=check.pool.losing_sight_by(throw)))]


def may_be_part_of(throw: Throw, check: Check) -> bool:
    """Whether a new roll could, on second thoughts, be more dice of a check that has enough."""
    if check.closed or check.is_short or throw.unclear:
        return False
    if throw.source is Source.TYPED:
        return len(check.dice) + len(throw.thrown) <= check.policy.most
    return all(map(throw.stayed, check.dice))


def _awaits_rerolls(check: Check) -> bool:
    """To call a throw a new roll would decide for its player, so that is never done unasked."""
    if check.outcome or not check.policy.per_die or not check.dice or check.has_too_many:
        return False
    return any(die.is_cocked for die in check.dice) or (
        not check.closed and check.has_use_for_rerolls()
    )


def _about_the_dice(throw: Throw, checks: Sequence[Check], found: list[Meaning]) -> Ask | None:
    """A meaning hangs on which dice were thrown, and on whether they are dice at all."""

    def continue_a_check(meanings: list[Meaning]) -> bool:
        return any(meaning.fit and meaning.place != "first" for meaning in meanings)

    check = checks[-1]
    is_open = check.outcome is None
    at_stake = _awaits_rerolls(check) or continue_a_check(found)
    if throw.unclear and (is_open or at_stake or check.free_dice or not throw.thrown):
        return Ask("unclear", throw.unclear)

    def about_thrown(dice: Dice) -> Ask | None:
        # The next roll may go by a rule that takes other shapes.
        return about_phantoms(dice) if check.moved_on else about_odd_dice(dice, check)

    odd = [die for die in throw.thrown if about_thrown([die])]
    if odd and not at_stake:
        # One false die would make a reroll look like a new roll.
        without_them = throw.but(dice=tuple(die for die in throw.dice if die not in odd))
        at_stake = continue_a_check(_explain(without_them, checks))
    if not at_stake:
        # The open check may be full only in appearance.
        return about_odd_dice(check.dice, check) if is_open else None
    if ask := about_odd_dice(check.dice, check) or about_thrown(odd):
        return ask
    if _awaits_rerolls(check) or any(meaning.old for meaning in found):
        return check.ask_before_reroll([die for die in check.dice if not throw.stayed(die)])
    return None


def _explain(throw: Throw, checks: Sequence[Check]) -> list[Meaning]:
    """Once play has moved on from a check, or is about to, nothing is evidently its."""
    found: list[Meaning] = []
    for check in checks if throw.thrown else ():
        meanings = distinct(_for_check(throw, check.without_refusals()))
        is_earlier = check is not checks[-1]
        if is_earlier:
            meanings = [one for one in meanings if one.fit and one.place == "reroll"]
        has_rival = check.moved_on and bool(check.dice)
        if is_earlier or (has_rival and not throw.named):
            meanings = [replace(one, fit=min(one.fit, Fit.POSSIBLE)) for one in meanings]
        found += meanings
    return found


def _for_check(throw: Throw, check: Check) -> Iterable[Meaning]:
    pool = check.pool
    gone = [die for die in pool.dice if not throw.stayed(die)]
    if not pool.dice:
        return [_joining("first", Fit.EVIDENT, throw, check, pool)]
    if check.has_too_many:
        return _after_too_many(throw, check)
    if check.policy.per_die:
        return _while_deciding(throw, check, gone)
    cocked = [die for die in pool.dice if die.to_throw_again or (die.is_cocked and die in gone)]
    if check.policy.follow_up and not _is_in_question(cocked, check):
        return _called_for(throw, check)
    others_lifted = any(throw.lifted(die) for die in pool.dice if die not in cocked)
    only_cocked = len(throw.thrown) == len(cocked) and not others_lifted
    wants_dice = check.lacks_dice or check.policy.follow_up
    if cocked and (only_cocked or wants_dice):
        return _after_cocked(throw, check, cocked)
    if check.is_short:
        rivals = _seen_again(throw, check, pool.dice)
        return [
            *rivals,
            _joining("more", Fit.POSSIBLE if rivals else Fit.EVIDENT, throw, check, pool),
        ]
    found = rerolls.explain(throw, check) if check.policy.rerolls or check.outcome else []
    if cocked and check.outcome is None and not any(meaning.fit for meaning in found):
        return _after_cocked(throw, check, cocked)
    return found


def _joining(place: Placement, fit: Fit, throw: Throw, check: Check, kept: Pool) -> Meaning:
    """The thrown dice count, beside those that are kept."""
    said_to_be_part = place == "more" and fit is not Fit.EVIDENT and not check.policy.follow_up
    pool = kept.adding(throw.thrown, same_batch=said_to_be_part)
    return Meaning(place, fit, check.with_pool(pool))


def _instead(fit: Fit, throw: Throw, check: Check) -> Meaning:
    return _joining("instead", fit, throw, check, check.pool.without_last_batch(check.policy.most))


def _seen_again(throw: Throw, check: Check, dice: Dice) -> list[Meaning]:
    """A photo may show some of these dice again, and none may count twice."""
    if not any(map(throw.may_repeat, dice)):
        return []
    afresh = _joining("afresh", Fit.POSSIBLE, throw, check, check.pool.without(check.dice))
    return [afresh, _instead(Fit.POSSIBLE, throw, check)]


def _is_in_question(cocked: Dice, check: Check) -> bool:
    """A cocked die whose face makes no difference is lifted like any other."""
    asked = bool(cocked) and standing_of(check).stage == "ask"
    return asked or any(die.to_throw_again for die in cocked)


def _called_for(throw: Throw, check: Check) -> list[Meaning]:
    """It is the throw that the game calls for, unless it may be a lawful reroll or the last one
    seen again."""
    last, thrown = check.pool.last_batch, throw.thrown
    fits = len(check.dice) + len(thrown) == check.policy.most
    looks_the_same = sorted(die.face for die in last) == sorted(die.face for die in thrown)
    rivals = _seen_again(throw, check, last) if looks_the_same or not fits else []
    rivals += [one for one in rerolls.explain(throw, check) if one.lawful and one.fit]
    if any(one.fit is Fit.EVIDENT for one in rivals) and not fits:
        return rivals
    fit = Fit.POSSIBLE if rivals else Fit.EVIDENT
    return [_joining("more", fit, throw, check, check.pool.losing_sight_by(throw)), *rivals]


def _after_too_many(throw: Throw, check: Check) -> list[Meaning]:
    kept = check.pool.without_last_batch(check.policy.most).dice
    still_lying = any(throw.stayed(die) for die in check.dice if die not in kept)
    makes_it_right = len(kept) + len(throw.thrown) == check.policy.most
    evident = (makes_it_right or not still_lying) and not throw.early
    fit = Fit.EVIDENT if evident else Fit.POSSIBLE
    return _seen_again(throw, check, kept) or [_instead(fit, throw, check)]


def _after_cocked(throw: Throw, check: Check, cocked: Dice) -> Iterator[Meaning]:
    rest, thrown = check.pool.without(cocked), throw.thrown
    mixed_up = any(map(throw.lifted, rest.dice)) and any(map(throw.stayed, cocked))
    asked_for = all(die.to_throw_again for die in cocked) and not mixed_up
    # Of a roll's earlier throws, the dice that were lifted again are no longer followed.
    followed = [die for die in rest.dice if die.tray_id]
    watched = all(map(throw.lifted, cocked)) and all(map(throw.stayed, followed))
    alike = all(any(new.could_be(die) for die in cocked) for new in thrown)
    missing = 0 if check.policy.follow_up else max(0, check.policy.least - len(check.dice))
    fits = len(thrown) <= len(cocked) + missing
    evident = fits and (asked_for or (watched and alike))
    if len(thrown) > len(cocked):
        yield from _seen_again(throw, check, rest.dice)
    if fits:
        pool = rest.adding(thrown) if missing else rest.adding_to(cocked[-1].batch, thrown)
        yield Meaning("again", Fit.EVIDENT if evident else Fit.POSSIBLE, check.with_pool(pool))
    if not evident:
        if check.is_short or check.policy.follow_up:
            yield _joining("more", Fit.POSSIBLE, throw, check, check.pool)
        yield _instead(Fit.POSSIBLE, throw, check)


def _while_deciding(throw: Throw, check: Check, gone: Dice) -> list[Meaning]:
    found = rerolls.explain(throw, check)
    if any(meaning.fit is Fit.EVIDENT for meaning in found) or not _awaits_rerolls(check):
        return found
    repeats = any(map(throw.may_repeat, check.dice))
    if repeats and not any(die.earlier for die in check.dice):
        found.append(_seen_again(throw, check, check.dice)[0])
    elif any(die.is_cocked for die in gone):
        found.append(_instead(Fit.REMOTE, throw, check))
    has_room = len(check.dice) + len(throw.thrown) <= check.policy.most
    if not any(map(throw.lifted, gone)) and (has_room or not repeats):
        more = _joining("more", Fit.POSSIBLE, throw, check, check.pool)
        found.insert(len(found) if repeats else 0, more)
    return found
