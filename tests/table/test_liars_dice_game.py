"""Liar's Dice with players, from the first round to a winner."""

import pytest

from table.errors import RefusedError


@pytest.fixture
def evening(evening):
    evening.do("choose_game", game="liars-dice")
    evening.do("liars.start", players=["Ada", "Bo", "Cy"], dice=2)
    return evening


def left(evening):
    return [player.dice for player in evening.view.sheets.players]


def ids(evening):
    return {player.name: player.id for player in evening.view.sheets.players}


def challenge(evening, bidder, challenger, dice=None, **terms):
    """Of a bid of two 4s."""
    rivals = {"bidder": ids(evening)[bidder], "challenger": ids(evening)[challenger]}
    evening.do("liars.check", count=2, face="4", **rivals, **terms)
    if dice:
        evening.throw(dice)
        return evening.check.verdict.details[1:]
    return None


def test_a_whole_game(evening):
    assert challenge(evening, "Ada", "Bo", "4 4 1 1 2 2") == (
        "Bo loses a die, and opens the next round",
    )
    assert challenge(evening, "Bo", "Cy", "4 1 1 2 2") == ("Bo is out", "Cy opens the next round")
    with pytest.raises(RefusedError, match="Bo is out"):
        challenge(evening, "Bo", "Ada")
    challenge(evening, "Cy", "Ada", "1 1 2 2")
    assert (left(evening), evening.view.sheets.winner) == ([2, 0, 1], None)
    assert challenge(evening, "Cy", "Ada", "4 1 2")[-1] == "Cy is out"
    verdict = evening.check.verdict
    assert (verdict.headline, verdict.tone) == ("Ada wins the game!", "success")
    assert (verdict.details[0], evening.check.success) == ("Liar!", False)
    assert evening.view.sheets.winner == "Ada"
    assert evening.view.focus == "check"
    evening.send(evening.view.sheets.again)
    assert (left(evening), evening.view.focus) == ([2, 2, 2], "none")
    evening.do("undo")
    assert evening.view.focus == "check"


def test_correcting_an_earlier_round_moves_the_lost_die(evening):
    challenge(evening, "Ada", "Bo", "4 4 1 1 2 2")
    first = evening.check
    challenge(evening, "Cy", "Ada", "1 1 1 2 2")
    assert left(evening) == [2, 1, 1]
    evening.do("correct_die", die=first.dice[0].id, kind="misread", face="3")
    assert left(evening) == [1, 2, 1]
    evening.send(first.terms.but(count=1))
    assert left(evening) == [2, 1, 1]
    evening.do("cancel_check", check=first.id)
    assert left(evening) == [2, 2, 1]


def test_an_open_showdown_follows_dice_that_are_set_by_hand(evening):
    challenge(evening, "Ada", "Bo")
    evening.do("liars.set_dice", player=ids(evening)["Cy"], dice=5)
    assert evening.check.dice_wanted == 9
    with pytest.raises(RefusedError, match="finish or cancel"):
        evening.do("liars.start", players=["Di", "Ed"])


def test_a_showdown_with_no_players_costs_nobody_a_die(evening):
    evening.liars(1, "4", 2)
    evening.throw("1 2")
    assert (evening.check.success, left(evening)) == (False, [2, 2, 2])


@pytest.mark.parametrize(
    ("players", "cause"), [(["Ada"], "2 to 6 players"), (["Ada", "ADA"], "already a player")]
)
def test_a_game_that_cannot_be_played_is_refused(evening, players, cause):
    with pytest.raises(RefusedError, match=cause):
        evening.do("liars.start", players=players)


def test_nobody_challenges_themselves(evening):
    with pytest.raises(RefusedError, match="another player"):
        challenge(evening, "Ada", "Ada")
