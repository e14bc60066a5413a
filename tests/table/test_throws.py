"""What happens at a real table, whichever game is played."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from rules.dice import Motion, Source
from table.errors import StaleError


@pytest.fixture
def climbing(evening):
    """Three dice are wanted, and a 3 or less succeeds."""
    evening.underfoot(skill="Climbing")
    return evening


def test_a_short_throw_waits_for_the_die_that_fell_off(climbing):
    climbing.throw("4 5")
    assert (climbing.check.prompt, climbing.check.verdict) == ("Throw 1 die more", None)
    climbing.add("2")
    assert climbing.check.success


def test_a_player_with_one_die_throws_it_three_times(climbing):
    for face in "445":
        climbing.throw(face)
    assert (climbing.faces, climbing.check.success) == (["4", "4", "5"], False)


def test_too_many_are_thrown_again(climbing):
    climbing.throw("4")
    climbing.add("1 2 3")
    assert (climbing.check.verdict, climbing.asked) == (None, ["too_many"])
    climbing.add("5 5", lifting=[1, 2, 3])
    assert climbing.faces == ["4", "5", "5"]


@pytest.mark.parametrize(
    ("pick", "faces"), [("Leave out the 1", "423"), ("Count only the last 3", "123")]
)
def test_of_too_many_the_gm_may_pick(climbing, pick, faces):
    climbing.throw("4")
    climbing.add("1 2 3")
    climbing.tap(pick)
    assert (climbing.faces, climbing.check.stage) == (list(faces), "settled")


def test_dice_left_lying_are_never_counted(evening):
    evening.throw("1 2")
    evening.underfoot()
    evening.knock(0, "3")
    evening.add("5")
    assert (evening.faces, evening.check.success) == (["5"], False)
    assert [mark.role for mark in evening.view.marks] == ["ignored", "ignored", "miss"]


def test_a_doubted_face_waits_for_a_tap(climbing):
    climbing.throw("4 5?face 4?color")
    assert (climbing.check.verdict, climbing.asked) == (None, ["face"])
    climbing.tap("3")
    assert (climbing.check.success, climbing.check.dice[1].origin) == (True, "misread")
    assert climbing.check.dice[1].notes == ("Read as 5",)


def test_a_throw_after_a_doubtful_one_does_not_replace_it(climbing):
    climbing.throw("4 5 4 1?die")
    climbing.throw("1 1 1")
    climbing.tap("Not a die")
    assert (climbing.check.success, climbing.view.plain_roll.total) == (False, 3)
    assert climbing.view.focus == "check"


def test_a_throw_waits_its_turn_behind_a_question(climbing):
    climbing.add("4", motion=Motion.UNCLEAR)
    climbing.add("5 5")
    climbing.tap("Thrown")
    assert (climbing.faces, climbing.check.success) == (["4", "5", "5"], False)


@pytest.mark.parametrize("tapping", [False, True])
def test_a_cocked_die_is_thrown_again(climbing, tapping):
    climbing.throw("4 5 2?cocked")
    assert climbing.asked == ["cocked"]
    if tapping:
        climbing.tap("Throw it again")
    climbing.add("4", lifting=[2])
    assert climbing.check.success is False


def test_a_cocked_die_may_be_accepted(climbing):
    climbing.throw("4 5 2?cocked")
    climbing.tap("Accept")
    assert (climbing.check.success, climbing.check.dice[2].origin) == (True, "confirmed")


def test_a_throw_into_an_emptied_tray_is_not_taken_for_the_cocked_die(climbing):
    climbing.throw("4 5 2?cocked")
    climbing.throw("1")
    assert (climbing.check.verdict, climbing.asked) == (None, ["reroll"])


def test_an_unfinished_check_is_not_swept_away(climbing):
    climbing.throw("4")
    climbing.underfoot("Borin")
    assert (climbing.check.character, climbing.faces) == ("Soot", ["4"])


def test_fidgeting_changes_no_sheet_no_undo_and_no_version(climbing):
    climbing.throw("1 2 3")
    before = climbing.view
    climbing.throw("charm 2")
    after = climbing.type("4 4")
    assert (after.version, after.undo, after.sheets) == (before.version, before.undo, before.sheets)
    assert (after.focus, after.plain_roll.total) == ("plain_roll", 8)


def test_a_plain_roll_is_applied_with_one_tap_whatever_followed_it(climbing):
    climbing.throw("4 4 4")
    use = climbing.throw("4 4 1").plain_roll.actions[0]
    tap = climbing.envelope(use.command)
    climbing.throw("5")
    climbing.table.submit(*tap)
    assert (climbing.faces, climbing.check.success) == (["4", "4", "1"], True)


def test_a_plain_roll_keeps_its_corrections(evening):
    assert not evening.throw("2?face").plain_roll.sure
    assert evening.tap("5").plain_roll.total == 5
    evening.underfoot()
    evening.tap("Use these dice")
    assert evening.faces == ["5"]


def test_a_cancelled_checks_roll_can_go_to_another(climbing):
    climbing.throw("charm 4 5")
    climbing.tap("Cancel")
    assert climbing.character("Soot").points == 1
    climbing.underfoot("Borin", skill="Haggling")
    climbing.tap("Use these dice")
    assert climbing.check.success


def test_a_double_tap_and_a_repeated_roll_act_once(climbing):
    climbing.throw("4")
    climbing.table.take_roll(climbing.last_roll)
    tap = climbing.envelope({"type": "type_dice", "dice": [{"face": "5"}]})
    climbing.table.submit(*tap)
    climbing.restart()
    climbing.table.submit(*tap)
    assert climbing.faces == ["4", "5"]


def test_a_stale_tap_is_refused(climbing):
    tap = climbing.envelope({"type": "undo"})
    climbing.throw("4")
    climbing.do("undo")
    with pytest.raises(StaleError):
        climbing.table.submit(*tap)


def test_listeners_hear_of_outcomes_corrections_and_undos(climbing):
    heard = []
    climbing.table.on_change = heard.append
    climbing.throw("4 5 4")
    climbing.correct(1, face="3")
    climbing.do("undo")
    (outcome,), (correction, corrected), () = (change.added for change in heard)
    assert (outcome.character, outcome.verdict, outcome.source) == ("Soot", "Failure", "camera")
    assert (corrected.replaces, corrected.success) == (outcome.id, True)
    assert [(die.read_face, die.face, die.origin) for die in corrected.dice][:2] == [
        ("4", "4", "read"),
        ("5", "3", "misread"),
    ]
    said = correction.correction
    assert (said.picture_id, said.tray_id) == (outcome.picture_id, climbing.lying[1].tray_id)
    assert [entry.id for entry in heard[2].undone] == [corrected.id, correction.id]
    assert heard[2].restored == (outcome,)


def test_face_counts_follow_misreads_but_not_rulings(climbing):
    climbing.throw("red:4 red:5 red:5 1?die")
    climbing.tap("Not a die")
    climbing.correct(0, "count_as", face="1")
    climbing.correct(1, face="3")
    climbing.correct(2, face="2")
    climbing.do("undo")
    climbing.add("6?cocked")
    climbing.type("1")
    climbing.photo("1")
    for source in (Source.SIMULATED, Source.VIDEO):
        climbing.source = source
        climbing.throw("1")
    counts = climbing.table.history.face_counts(climbing.view.campaign.id)
    assert counts == {"d6": {("red", "3"): 1, ("red", "4"): 1, ("red", "5"): 1}}


def test_history_is_paged_and_filtered(evening):
    for name in ("Soot", "Borin", "Soot"):
        evening.underfoot(name)
        evening.throw("1")
        evening.throw("2")
        evening.do("new_session")
    history, campaign = evening.table.history, evening.view.campaign.id
    page = list(history.entries(campaign, kinds=["outcome", "roll"]))[:4]
    page += history.entries(campaign, kinds=["outcome", "roll"], before=page[-1].id)
    assert [entry.character for entry in page] == [None, "Soot", None, "Borin", None, "Soot"]
    soot, borin = page[1].character_key, page[3].character_key
    assert [*history.entries(campaign, kinds=["outcome"], character=soot, session=3)] == [page[1]]
    assert history.characters(campaign) == {borin: "Borin", soot: "Soot"}
    assert history.sessions(campaign) == [1, 2, 3, 4]


def test_a_cancelled_check_hands_on_its_dice_as_corrected(climbing):
    climbing.throw("4 2 1?die")
    climbing.tap("Not a die")
    climbing.add("5")
    climbing.correct(1, face="4")
    climbing.tap("Cancel")
    climbing.underfoot(skill="Climbing")
    climbing.tap("Use these dice")
    assert (climbing.faces, climbing.check.success) == (["4", "4", "5"], False)


def test_a_cancelled_check_hands_on_its_dice_though_one_was_knocked(climbing):
    climbing.throw("4 2")
    climbing.knock(0, "5", Motion.UNCLEAR)
    climbing.tap("Only knocked")
    assert climbing.tap("Cancel").plain_roll.total == 6


def test_a_listener_may_use_the_table_from_another_thread(climbing):
    def rename(_):
        climbing.table.on_change = lambda _: None
        with ThreadPoolExecutor() as pool:
            pool.submit(climbing.do, "rename_campaign", name="Heard").result()

    climbing.table.on_change = rename
    climbing.throw("1 2 3")
    assert climbing.view.campaign.name == "Heard"


def test_a_false_die_does_not_replace_a_throw_of_too_many(climbing):
    climbing.throw("1 4 4 4")
    climbing.add("2?die")
    climbing.tap("Not a die")
    assert climbing.faces == ["1", "4", "4", "4"]


def test_of_too_many_the_right_number_may_be_picked_up_and_thrown(climbing):
    climbing.throw("1 4 4 4")
    climbing.add("5 5 5", lifting=[1, 2, 3])
    assert (climbing.faces, climbing.check.success) == (["5", "5", "5"], False)


def test_throwing_again_always_waits_for_a_throw(evening):
    evening.underfoot("Borin", skill="Haggling")
    for face in "123":
        evening.throw(face)
    evening.amend(skill=None)
    evening.tap("Throw again")
    assert (evening.faces, evening.check.prompt) == ([], "Throw 1 die")


def test_a_false_die_does_not_take_the_place_of_the_real_one(evening):
    evening.underfoot()
    evening.add("1?die")
    evening.add("5")
    evening.tap("Not a die")
    assert (evening.faces, evening.check.success) == (["5"], False)


def test_a_false_die_does_not_push_the_outcome_aside(climbing):
    climbing.throw("1 2 3")
    assert climbing.add("1?die").focus == "check"


def test_a_total_is_unsure_until_the_symbol_has_a_number(new_evening):
    assert not new_evening.throw("charm 2").plain_roll.sure
    plain = new_evening.tap("The 1").plain_roll
    assert (plain.total, plain.sure) == (3, True)


@pytest.mark.parametrize(("first", "lifting"), [("4 5", []), ("4 5 1?cocked", [2])])
def test_a_plain_roll_may_come_in_parts(evening, first, lifting):
    evening.throw(first)
    evening.add("2", lifting)
    assert evening.tap("Part of that throw").plain_roll.total == 11
    evening.underfoot(skill="Climbing")
    evening.tap("Use these dice")
    assert (evening.faces, evening.check.success) == (["4", "5", "2"], True)


def test_the_wrong_die_thrown_for_a_cocked_one_is_asked_about(climbing):
    climbing.throw("charm 4 5?cocked")
    climbing.do("throw_again", die=climbing.check.dice[2].id)
    climbing.add("2", lifting=[1])
    assert (climbing.check.verdict, climbing.asked) == (None, ["reroll"])


def test_a_cocked_die_counts_for_fairness_only_once_its_face_is_given(climbing):
    climbing.throw("red:3?cocked")
    for said, counts in (({"color": "green"}, {}), ({"face": "3"}, {"d6": {("green", "3"): 1}})):
        climbing.correct(0, **said)
        assert climbing.table.history.face_counts(climbing.view.campaign.id) == counts
