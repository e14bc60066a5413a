import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def import_file(tablet, content):
    file = {"name": "ours.charmtray", "mimeType": "application/octet-stream", "buffer": content}
    tablet.dialog.get_by_label("Import a file").set_input_files(file)


def test_campaigns_are_kept_apart_exported_and_imported(tablet):
    tablet.tap("Use sample characters")
    tablet.open("Campaigns")
    with tablet.page.expect_download() as download:
        tablet.dialog.get_by_role("link", name="Export").click()
    exported = download.value.path().read_bytes()

    tablet.tap("New campaign")
    tablet.fill("Name", "Tuesdays")
    tablet.tap("Save")
    expect(tablet.page.get_by_role("banner")).to_contain_text("Tuesdays")
    expect(tablet.character("Soot")).to_be_hidden()

    tablet.open("Campaigns")
    import_file(tablet, exported[:40])
    expect(tablet.alert).to_contain_text("file")
    expect(tablet.dialog.get_by_role("listitem")).to_have_count(2)
    import_file(tablet, exported)
    expect(tablet.character("Soot")).to_be_visible()

    tablet.open("Campaigns")
    tablet.tap("Tuesdays")
    expect(tablet.character("Soot")).to_be_hidden()

    tablet.open("Campaigns")
    tablet.expect_to_fit()
    tablet.tap("Delete My campaign (2)", "Not now")
    expect(tablet.dialog.get_by_role("listitem")).to_have_count(3)
    tablet.tap("Delete My campaign (2)", "Yes, delete")
    expect(tablet.dialog.get_by_role("listitem")).to_have_count(2)


def test_names_stay_text_wherever_they_are_shown(tablet):
    name = """<b>Bold</b> & "Zoë's" 🎲"""
    tablet.open("Campaigns")
    tablet.tap("Rename")
    tablet.fill("Name", name)
    tablet.tap("Save", "Close", "Use sample characters", "Sheet of Soot", "Edit character")
    tablet.fill("Name", name)
    tablet.fill("Skill 1", name)
    tablet.tap("Save", "Close")
    tablet.character(name).get_by_role("button", name="Check for").click()
    tablet.dialog.get_by_role("button", name=name).click()
    tablet.tap("Big & Strong")
    expect(tablet.page.get_by_role("banner")).to_contain_text(name)
    expect(tablet.stage).to_contain_text(f"{name} · Big & Strong, {name}")
    tablet.tap("History")
    expect(tablet.dialog).to_contain_text(name)
    expect(tablet.page.locator("b")).to_have_count(0)
