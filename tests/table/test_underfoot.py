import pytest

from rules.underfoot import Approach
from table.errors import RefusedError


def named(*names):
    return [{"name": name} for name in names]


def save(evening, **fields):
    if not evening.view.sheets.species:
        evening.do("underfoot.species", name="Goblin", size=5, ability="Sniffing")
    species = evening.view.sheets.species[0].id
    return evening.do("underfoot.character", **{"name": "Grub", "species": species, **fields})


def give_points(evening, name, points):
    evening.do("add_samples")
    evening.do("underfoot.points", character=evening.character(name).id, points=points)


def test_the_budget_is_explained(evening):
    save(evening, skills=[{"name": "Biting", "points": 2}], tricks=named(*"abcd"))
    grub = evening.character("Grub")
    assert grub.budget == "5 of 5 points: 2 on skills and 3 on tricks after the first"
    assert grub.points == 1


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"skills": [{"name": "Biting", "points": 3}], "tricks": named(*"abcd")}, "6 of 5 points"),
        ({"tricks": named(*"abcdefg")}, "Take 1 point off"),
        ({"size_shift": 1}, "would be Size 6"),
        ({"tricks": named("Bite", " bite ")}, "already a trick"),
    ],
)
def test_a_character_against_the_rules_is_refused(evening, fields, reason):
    with pytest.raises(RefusedError, match=reason):
        save(evening, **fields)


def test_a_change_of_size_gives_up_the_bonus_die(evening):
    save(evening, size_shift=-1)
    evening.underfoot("Grub", ability=True)
    assert (evening.check.dice_wanted, evening.check.chance.fraction) == (1, "2/3")
    evening.underfoot("Soot", skill="Climbing", ability=True)
    assert evening.view.queue[0].prompt == "Throw 4 dice"


def test_a_species_in_use_stays(evening):
    save(evening)
    with pytest.raises(RefusedError, match="Grub is of the species"):
        evening.do("remove_sheet", id=evening.view.sheets.species[0].id)


def test_a_trick_is_paid_as_the_dice_land_and_not_repeated(evening):
    give_points(evening, "Thistle", 2)
    evening.underfoot("Thistle", "small", trick="Glamour", bought=1)
    assert (evening.check.dice_wanted, evening.check.chance.fraction) == (2, "35/36")
    assert evening.character("Thistle").points == 2
    evening.throw("3")
    assert evening.character("Thistle").points == 0
    evening.add("charm")
    assert (evening.check.success, evening.character("Thistle").points) == (True, 1)
    evening.tap("Again")
    assert (evening.check.dice_wanted, evening.character("Thistle").points) == (1, 1)


def test_a_rolls_charms_cannot_pay_for_it(evening):
    evening.underfoot(skill="Climbing")
    evening.throw("charm charm charm")
    with pytest.raises(RefusedError, match="has 1 to pay with"):
        evening.amend(trick="Nine lives", bought=1)


def test_tricks_without_a_roll(evening):
    evening.do("add_samples")
    glamour, flight = evening.character("Thistle").tricks
    evening.send(glamour.use)
    evening.send(flight.use)
    thistle = evening.character("Thistle")
    assert (thistle.points, thistle.tricks[0].use) == (0, None)
    with pytest.raises(RefusedError, match="costs 1 charm point"):
        evening.send(glamour.use)


def test_an_abandoned_check_returns_its_cost(evening):
    evening.underfoot(trick="Nine lives", skill="Climbing")
    evening.throw("4")
    assert evening.character("Soot").points == 0
    evening.tap("Cancel")
    assert evening.character("Soot").points == 1


@pytest.mark.parametrize(
    ("way", "headline", "success"),
    [
        ("A disaster", "Disaster", False),
        ("A hard price, accepted", "Success at a price", True),
        ("A hard price, refused", "Setback", False),
    ],
)
def test_a_charmed_failure_offers_its_ways_on(evening, way, headline, success):
    evening.underfoot()
    evening.throw("charm")
    assert (evening.check.stage, evening.check.verdict.headline) == ("settled", "Charmed failure")
    evening.tap(way)
    assert (evening.check.verdict.headline, evening.check.success) == (headline, success)
    assert (evening.character("Soot").points, evening.asked) == (2, [])


def test_a_way_on_can_be_chosen_after_play_has_moved_on(evening):
    evening.underfoot()
    evening.throw("charm")
    evening.underfoot("Borin")
    evening.tap("A disaster")
    assert evening.view.earlier[0].verdict.headline == "Disaster"


def test_unanswered_charmed_failures_come_up_one_at_a_time(evening):
    for name in ("Soot", "Thistle"):
        evening.underfoot(name)
        evening.throw("charm")
    evening.underfoot()
    for name in ("Thistle", "Soot"):
        (question,) = evening.questions
        assert f"{name}'s charmed failure" in question.text
        evening.tap("A disaster")
    assert evening.asked == []


def test_the_first_symbol_is_asked_about_but_holds_up_nothing_it_cannot_change(new_evening):
    new_evening.underfoot(skill="Climbing")
    new_evening.throw("charm 2 4")
    assert (new_evening.check.success, new_evening.asked) == (True, ["charm_on"])
    new_evening.tap("The 1")
    assert (new_evening.view.charm_on, new_evening.asked) == (1, [])


def test_the_first_symbol_holds_up_what_it_can_change(new_evening):
    new_evening.underfoot(skill="Climbing")
    new_evening.throw("charm 6 4")
    assert (new_evening.check.verdict, new_evening.asked) == (None, ["charm_on"])
    new_evening.tap("The 1")
    assert new_evening.check.success
    assert new_evening.check.dice[1].conversion == "6 counts as 1"


def test_a_color_and_a_character_override_the_tables_charm(evening):
    evening.do("set_charm_on", charm_on=1, color="red")
    evening.underfoot(skill="Climbing")
    evening.throw("red:6 blue:6 red:1")
    assert [die.role for die in evening.check.dice] == ["hit", "charm", "charm"]
    evening.send(evening.character("Soot").form.but(charm_on=evening.view.charm_on))
    assert evening.check.success, "an outcome is a fact, which later settings leave alone"
    evening.tap("Again")
    evening.throw("red:6 blue:6 red:1")
    assert [die.role for die in evening.check.dice] == ["charm", "charm", "hit"]


def test_corrected_terms_redo_the_consequences(evening):
    evening.underfoot(skill="Climbing")
    evening.throw("charm 4 5")
    evening.amend(kind="small")
    assert evening.check.success
    evening.amend(character=evening.character("Borin").id, skill="Haggling")
    assert [evening.character(name).points for name in ("Soot", "Borin")] == [1, 2]
    evening.amend(skill="Digging")
    assert (evening.check.prompt, evening.character("Borin").points) == ("Throw 1 die more", 1)


@pytest.mark.parametrize(("ruling", "face"), [("Go ahead", "2"), ("Leave it", "charm")])
def test_the_gm_is_asked_when_the_consequences_were_spent(evening, ruling, face):
    give_points(evening, "Soot", 0)
    evening.underfoot()
    evening.throw("charm")
    evening.send(evening.character("Soot").tricks[0].use)
    evening.correct(0, face="2")
    assert (evening.faces, evening.asked[0]) == (["charm"], "dispute")
    evening.tap(ruling)
    assert (evening.faces, evening.character("Soot").points) == ([face], 0)
    evening.correct(0, face="charm")
    assert evening.character("Soot").points == 0, "the point was spent once, and stays spent"


def test_a_later_setting_does_not_reach_back_into_a_settled_check(new_evening):
    new_evening.underfoot()
    new_evening.throw("6")
    new_evening.do("set_charm_on", charm_on=1)
    new_evening.tap("A disaster")
    assert new_evening.check.verdict.headline == "Disaster"


def test_points_that_were_written_off_are_not_collected_later(evening):
    evening.underfoot(skill="Climbing")
    evening.throw("charm charm 2")
    first, second, _ = evening.check.dice
    evening.underfoot(trick="Nine lives", bought=2)
    evening.throw("4 4 4")
    evening.do("correct_die", die=first.id, kind="misread", face="4")
    evening.tap("Go ahead")
    evening.underfoot(skill="Climbing")
    evening.throw("charm charm 2")
    evening.do("correct_die", die=second.id, kind="misread", face="4")
    assert evening.character("Soot").points == 1


def test_an_earlier_check_is_corrected_under_the_charm_setting_of_its_time(evening):
    evening.underfoot("Borin")
    evening.throw("6")
    terms = evening.check.terms
    evening.underfoot()
    evening.do("set_charm_on", charm_on=1)
    evening.send(terms.but(kind=Approach.SMALL))
    assert evening.view.earlier[0].verdict.headline == "Charmed failure"
    assert evening.character("Borin").points == 2


def test_an_earlier_check_keeps_the_size_and_skill_that_it_was_thrown_with(evening):
    evening.underfoot(skill="Climbing")
    evening.throw("3 2 1")
    terms = evening.check.terms
    evening.underfoot("Thistle")
    evening.throw("2")
    skills = [{"id": "Climbing", "name": "Climbing", "points": 3}]
    evening.send(evening.character("Soot").form.model_dump() | {"size_shift": 1, "skills": skills})
    evening.send(terms.but(kind=Approach.SMALL))
    assert evening.view.earlier[0].success
