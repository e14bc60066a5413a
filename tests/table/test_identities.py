"""Characters, skills, tricks, assets and challenges are known by their ids, not their names."""

import pytest

from table.errors import RefusedError
from tests.table.evening import SAVED


def edit(evening, character, **fields):
    evening.send(evening.character(character).form.model_dump() | fields)


def used(evening):
    return {asset.name: asset.used for asset in evening.character("Mircalla").assets}


def amend_earlier(evening, **terms):
    evening.send(evening.view.earlier[0].terms.model_dump() | terms)
    return evening.view.earlier[0]


def remove(evening, name):
    evening.do("remove_sheet", id=evening.character(name).id)


@pytest.fixture
def old_money(evening):
    """Mircalla has just succeeded by using that asset."""
    evening.blood(assets=True)
    evening.throw("green:4")
    evening.tap("Old money")
    return evening


def test_an_asset_in_the_place_of_a_used_one_is_ready(old_money):
    edit(old_money, "Mircalla", assets=[{"name": "Hypnotic gaze"}, {"name": "A crypt"}])
    assert used(old_money) == {"Hypnotic gaze": False, "A crypt": False}


def test_a_renamed_and_moved_asset_stays_used_until_its_check_is_cancelled(old_money):
    edit(old_money, "Mircalla", assets=[{"id": "Old money", "name": "Gold"}, {"name": "Old money"}])
    assert used(old_money) == {"Gold": True, "Old money": False}
    old_money.amend(dangerous=True)
    assert old_money.check.verdict.details[0] == "Used Gold"
    old_money.tap("Cancel check")
    assert used(old_money) == {"Gold": False, "Old money": False}


def test_one_id_cannot_stand_for_two_rows(old_money):
    with pytest.raises(RefusedError, match="twice"):
        edit(old_money, "Mircalla", assets=[{"id": "a", "name": "A"}, {"id": "a", "name": "B"}])


def test_a_renamed_ability_is_still_free_as_a_trick(evening):
    evening.do("add_samples")
    evening.send(evening.view.sheets.species[0].but(ability="Wings"))
    costs = {trick.name: trick.cost for trick in evening.character("Thistle").tricks}
    assert costs == {"Glamour": 1, "Wings": 0}


@pytest.mark.parametrize(
    ("change", "title"),
    [
        ({"skills": [{"id": "Climbing", "name": "Leaping", "points": 1}]}, "Leaping, Nine lives"),
        ({"tricks": [{"id": "Nine lives", "name": "Luck"}]}, "Climbing, Luck"),
        ({"skills": []}, "Climbing, Nine lives"),
        ({"tricks": []}, "Climbing, Nine lives"),
        ({"name": "Cinder"}, "Climbing, Nine lives"),
        (None, "Climbing, Nine lives"),
    ],
)
def test_a_check_can_be_corrected_whatever_became_of_its_sheet(evening, change, title):
    evening.underfoot(skill="Climbing", trick="Nine lives")
    evening.throw("5 5 5")
    evening.underfoot("Borin")
    evening.throw("2")
    if change:
        edit(evening, "Soot", **change)
    else:
        remove(evening, "Soot")
    check = amend_earlier(evening, kind="small")
    assert (check.title, len(check.dice), check.success) == (f"Small & Quick, {title}", 3, True)


def test_a_check_outlasts_its_challenge_and_its_vampire(evening):
    evening.do("choose_game", game="blood-and-bile")
    evening.do("blood.challenge", name="The gate", total=3)
    gate = evening.view.sheets.challenges[0].id
    evening.blood(challenge=gate)
    evening.throw("green:5")
    evening.do("remove_sheet", id=gate)
    evening.amend(difficulty=4)
    remove(evening, "Mircalla")
    evening.amend(difficulty=6)
    assert (evening.check.title, evening.check.success) == ("Reflexes 6, The gate", False)


def test_the_first_releases_assets_get_identities(new_evening):
    new_evening.table.import_campaign((SAVED / "v1-waiting/asset.charmtray").read_bytes())
    before = list(used(new_evening).values())
    assets = new_evening.character("Mircalla").form.assets
    edit(new_evening, "Mircalla", assets=[one.but(name=one.name[::-1]) for one in assets])
    assert list(used(new_evening).values()) == before
    assert True in before


def outcomes_by_name(evening):
    table, campaign = evening.table, evening.view.campaign.id
    return [
        (name, len(list(table.history.entries(campaign, character=key, kinds=["outcome"]))))
        for key, name in table.character_names().items()
    ]


def test_history_follows_a_renamed_character_and_not_the_old_name(evening):
    evening.underfoot()
    evening.throw("2")
    edit(evening, "Soot", name="Cinder")
    assert outcomes_by_name(evening) == [("Cinder", 1)]
    for name in ("Cinder", "Soot"):
        evening.underfoot(name)
        evening.throw("2")
    assert sorted(outcomes_by_name(evening)) == [("Cinder", 2), ("Soot", 1)]


def test_the_first_releases_log_follows_a_renaming_too(upgraded):
    ids = {campaign.name: campaign.id for campaign in upgraded.view.campaigns}
    upgraded.do("open_campaign", campaign=ids["charmed-failure"])
    ((name, outcomes),) = outcomes_by_name(upgraded)
    edit(upgraded, name, name="Cinder")
    assert outcomes_by_name(upgraded) == [("Cinder", outcomes)]
