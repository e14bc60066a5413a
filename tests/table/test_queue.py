"""Checks wait their turn, alone or as a group, and the usual ones take one tap."""

import pytest

from table.errors import RefusedError, StaleError
from table.limits import MAX_QUEUED, RECENT_CHECKS

PARTY = ["Thistle", "Soot", "Borin"]


def waiting(evening):
    """Who is still to throw, in order."""
    view = evening.view
    checks = [view.check] if view.check and not view.check.dice else []
    return [check.character for check in (*checks, *view.queue)]


def check_of(evening, name, kind="big"):
    return {"type": "underfoot.check", "character": evening.character(name).id, "kind": kind}


@pytest.fixture
def party(evening):
    evening.do("add_samples")
    evening.do("underfoot.group", checks=[check_of(evening, name) for name in PARTY])
    return evening


def test_each_throw_goes_to_the_head_and_its_result_stays_until_the_next(party):
    party.throw("2")
    assert (party.check.character, party.check.success) == ("Thistle", False)
    assert (waiting(party), party.view.group.summary) == (["Soot", "Borin"], None)
    party.restart()
    party.type("2")
    party.throw("2")
    assert party.view.group.summary == "2 of 3 succeeded"
    assert party.view.log[0].text == (
        "Of the group, 2 of 3 succeeded. Thistle: Failure. Soot: Success. Borin: Success."
    )
    party.correct(0, face="6")
    assert party.view.group.summary == "1 of 3 succeeded"


@pytest.mark.parametrize(
    ("place", "to", "order"),
    [
        (2, 0, "Borin Thistle Soot"),
        (2, 1, "Thistle Borin Soot"),
        (0, 1, "Soot Thistle Borin"),
        (0, 9, "Soot Borin Thistle"),
        (1, 2, "Thistle Borin Soot"),
    ],
)
def test_the_order_can_be_changed(party, place, to, order):
    party.do("move_check", check=party.view.group.checks[place], to=to)
    assert waiting(party) == order.split()
    for name in order.split():
        party.throw("3")
        assert party.check.character == name
    assert [one.character for one in party.view.earlier] == order.split()[1::-1]


def test_a_waiting_check_is_changed_or_cancelled_and_pays_only_when_thrown(party):
    soot, borin = party.view.queue
    party.send(soot.terms.but(trick="Nine lives", skill="Climbing"))
    party.send(borin.actions[-1].command)
    party.tap("Cancel check")
    assert (waiting(party), party.character("Soot").points) == (["Soot"], 1)
    party.throw("1 2 3")
    assert (party.check.success, party.character("Soot").points) == (True, 0)


def test_a_second_check_for_a_character_waits_behind_the_first(evening):
    evening.underfoot()
    evening.underfoot(kind="small")
    assert (evening.asked, waiting(evening)) == ([], ["Soot", "Soot"])


def test_the_next_throw_waits_behind_a_question(party):
    party.throw("2?face")
    party.throw("3")
    assert (party.check.character, party.asked, party.view.plain_roll) == (
        "Thistle",
        ["face"],
        None,
    )
    party.tap("1")
    assert [(one.character, one.success) for one in (party.check, *party.view.earlier)] == [
        ("Soot", True),
        ("Thistle", True),
    ]


def test_a_throw_out_of_turn_is_given_to_its_owner(party):
    party.throw("5")
    party.tap("That was someone else's throw")
    party.tap("For Borin")
    assert (party.check.character, party.check.success) == ("Borin", True)
    assert waiting(party) == ["Thistle", "Soot"]


def test_a_check_that_can_no_longer_be_made_leaves_with_a_warning(evening):
    evening.blood("Varney", difficulty=6, dangerous=True)
    evening.do("blood.set_blood", character=evening.character("Varney").id, dice=["blue"])
    evening.blood("Varney")
    evening.blood()
    evening.throw("blue:1")
    assert waiting(evening) == ["Mircalla"]
    assert evening.view.log[0].warning
    assert evening.view.log[0].text.startswith("Varney's Reflexes 5 left the queue. Varney has no")
    evening.do("undo")
    assert waiting(evening) == ["Varney", "Varney", "Mircalla"]


@pytest.mark.parametrize(
    "command", [{"type": "new_session"}, {"type": "choose_game", "game": "liars-dice"}]
)
def test_another_session_or_game_cancels_the_queue(party, command):
    party.send(command)
    assert waiting(party) == []
    assert sum("called off" in entry.text for entry in party.view.log) == len(PARTY)


def test_a_large_group_stands_together_and_the_queue_has_a_limit(evening):
    evening.do("underfoot.species", name="Ant", size=1, ability="Lifting")
    names = [f"Ant {number}" for number in range(RECENT_CHECKS + 3)]
    for name in names:
        evening.do("underfoot.character", name=name, species=evening.view.sheets.species[0].id)
    checks = [check_of(evening, name) for name in names]
    evening.do("underfoot.group", checks=checks)
    with pytest.raises(RefusedError, match=f"holds {MAX_QUEUED}"):
        evening.do("underfoot.group", checks=checks)
    for _ in names:
        evening.type("1")
    assert evening.view.group.summary == "11 of 11 succeeded"


def test_players_who_tap_at_the_same_time_all_join_but_nobody_twice(evening):
    evening.do("add_samples")
    *taps, again = (evening.envelope(check_of(evening, name)) for name in (*PARTY, "Soot"))
    undo = evening.envelope({"type": "undo"})
    for tap in taps:
        evening.table.submit(*tap)
    for stale in (again, undo):
        with pytest.raises(StaleError):
            evening.table.submit(*stale)
    assert waiting(evening) == PARTY
    late = evening.envelope(check_of(evening, "Soot"))
    evening.do("new_session")
    with pytest.raises(StaleError):
        evening.table.submit(*late)


def test_a_session_does_not_begin_twice(evening):
    evening.do("new_session", number=2)
    with pytest.raises(RefusedError, match="already begun"):
        evening.do("new_session", number=2)


def test_recent_checks_outlast_the_session_without_their_tricks(evening):
    evening.underfoot(skill="Climbing", trick="Nine lives", extra_dice=-2)
    evening.throw("1")
    evening.do("new_session")
    checks = evening.character("Soot").checks
    assert [one.name for one in checks] == [
        "Big & Strong",
        "Big & Strong, Climbing",
        "Small & Quick",
    ]
    evening.send(checks[1].command)
    assert (evening.check.title, evening.check.dice_wanted) == ("Big & Strong, Climbing", 3)


def test_the_scene_holds_for_new_checks_until_it_is_changed(evening):
    evening.blood()
    evening.do("blood.challenge", name="The vault", total=1)
    vault = evening.view.sheets.challenges[0].id
    evening.do("blood.scene", difficulty=2, dangerous=True, challenge=vault)
    evening.send(evening.character("Varney").checks[0].command)
    titles = [evening.check.title, evening.view.queue[0].title]
    assert titles == ["Reflexes 5", "Brawn 2, dangerous, The vault"]
    evening.type("blue:6")
    evening.type("red:6")
    assert evening.view.repeat.label == "Again: Varney's Brawn 2, dangerous"


def test_a_plain_roll_is_offered_to_the_checks_that_it_fits(evening):
    evening.underfoot(skill="Climbing")
    evening.throw("4 4 5")
    evening.underfoot("Borin")
    evening.throw("1")
    offered = evening.throw("1 2 3").plain_roll.actions
    assert [action.label for action in offered] == ["For Soot's Big & Strong, Climbing", "Put away"]
    evening.do("choose_game", game="blood-and-bile")
    evening.do("add_samples")
    assert evening.throw("blue:1 blue:2").plain_roll.actions[0].label == "For Varney's Brawn 4"


def test_a_waiting_throw_is_not_given_to_another_once_its_check_has_left(party):
    party.throw("2?face")
    party.throw("3")
    party.send(party.view.queue[0].actions[-1].command)
    party.tap("1")
    assert (waiting(party), party.view.plain_roll.total) == (["Borin"], 3)


@pytest.mark.parametrize("leaving", ["cancel_check", "remove_sheet"])
def test_a_group_is_summed_up_when_the_last_who_was_waited_for_leaves(party, leaving):
    party.throw("2")
    party.throw("2")
    if leaving == "cancel_check":
        party.do(leaving, check=party.view.queue[0].id)
    else:
        party.do(leaving, id=party.character("Borin").id)
    told = "Of the group, 1 of 2 succeeded. Thistle: Failure. Soot: Success."
    assert party.view.log[0].text == told


def test_a_group_is_summed_up_whole_for_as_long_as_it_can_be_corrected(party):
    for _ in PARTY:
        party.throw("1")
    last = party.check
    for _ in range(RECENT_CHECKS - 2):
        party.underfoot()
        party.throw("1")
    party.do("correct_die", die=last.dice[0].id, kind="misread", face="6")
    assert party.view.log[0].text.startswith("Of the group, 2 of 3 succeeded.")
