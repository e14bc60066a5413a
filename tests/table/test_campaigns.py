import pytest

from table.errors import RefusedError


def names(evening):
    return [campaign.name for campaign in evening.view.campaigns]


def test_a_deleted_campaign_is_gone_and_its_id_is_not_given_again(evening):
    evening.do("new_campaign", name="Tuesdays")
    evening.underfoot()
    evening.throw("2")
    deleted = evening.view.campaign.id
    evening.do("delete_campaign", campaign=deleted)
    evening.restart()
    assert (names(evening), evening.view.campaign.name) == (["My campaign"], "My campaign")
    assert list(evening.table.history.entries(deleted)) == []
    assert not evening.table.history.face_counts(deleted)
    evening.do("new_campaign", name="Tuesdays")
    assert evening.view.campaign.id > deleted
    with pytest.raises(RefusedError, match="no such campaign"):
        evening.do("delete_campaign", campaign=deleted)


def test_deleting_the_only_campaign_starts_an_empty_one(evening):
    evening.do("add_samples")
    evening.do("delete_campaign", campaign=evening.view.campaign.id)
    assert (names(evening), evening.view.sheets.characters) == (["My campaign"], ())


def test_no_two_campaigns_share_a_name(evening):
    first = evening.view.campaign.id
    evening.do("rename_campaign", name="Fridays")
    evening.do("rename_campaign", name="FRIDAYS")
    evening.do("new_campaign", name="Tuesdays")
    for command in ("new_campaign", "rename_campaign"):
        with pytest.raises(RefusedError, match="already a campaign called fridays"):
            evening.do(command, name="fridays")
    for _ in range(2):
        evening.table.import_campaign(evening.table.export_campaign(first))
    assert names(evening) == ["FRIDAYS", "Tuesdays", "FRIDAYS (2)", "FRIDAYS (3)"]


def test_an_import_that_is_sent_again_counts_once(evening):
    exported = evening.table.export_campaign(evening.view.campaign.id)
    for _ in range(2):
        evening.table.import_campaign(exported, "same")
    assert len(names(evening)) == 2


def test_a_rename_is_undone_even_if_another_campaign_has_the_old_name(evening):
    evening.do("new_session")
    evening.do("rename_campaign", name="Fridays")
    exported = evening.table.export_campaign(evening.view.campaign.id)
    evening.do("undo")
    evening.table.import_campaign(exported)
    for _ in range(2):
        evening.do("undo")
    assert (names(evening), evening.view.session) == (["My campaign", "My campaign (2)"], 1)
