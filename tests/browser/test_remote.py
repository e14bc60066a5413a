"""The Remote players screen, and the overlay as OBS shows it. Loopback stands in for Discord."""

from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from station.webhook import target
from tests.manual import examples
from tests.receiver import receiving
from tests.rig import CODE, rigged
from tests.serving import typed

pytestmark = pytest.mark.slow


@pytest.fixture
def receiver(monkeypatch):
    with receiving() as receiver:
        monkeypatch.setattr(target, "DISCORD_ORIGIN", receiver.origin)
        yield receiver


@pytest.fixture
def server(tmp_path, camera, receiver):
    with rigged(tmp_path, camera) as rig:
        yield SimpleNamespace(port=rig.site.port, code=CODE, client=rig.client)


def test_discord_is_connected_and_tested_from_the_page(tablet, receiver):
    tablet.open("Remote players")
    tablet.fill("Discord webhook address", "https://example.test/api/webhooks/1/SECRET")
    tablet.tap("Connect")
    expect(tablet.alert).to_contain_text("not the address of a Discord webhook")
    tablet.fill("Discord webhook address", "https://discord.com/api/webhooks/1/SECRET")
    tablet.tap("Connect", "The tray's picture", "Send a test")
    expect(tablet.dialog).to_contain_text("Messages posted: 1.")
    expect(tablet.button("The tray's picture")).to_have_attribute("aria-pressed", "true")
    assert "test" in receiver.take(1)[0]["content"]
    tablet.expect_to_fit()
    tablet.tap("Disconnect", "Stop posting")
    expect(tablet.dialog.get_by_label("Discord webhook address")).to_have_value("")


def test_the_overlay_takes_custom_css_and_explains_a_link_that_has_ended(new_tablet, server):
    link = urlsplit(server.client.get("/ui/remote").json()["overlay"]).path
    page = new_tablet(paired=False).page
    page.goto(link)
    page.add_style_tag(content=examples("docs/remote.md", "css")[0])
    server.client.command(typed("4"))
    expect(page.locator(".panel")).to_have_css("background-color", "rgb(0, 0, 128)")
    expect(page.get_by_role("main")).to_contain_text("typed")
    expect(page.get_by_role("main")).not_to_contain_text("simulated")

    server.client.do("code.change")
    page.reload()
    expect(page.get_by_role("main")).to_contain_text("This link has ended")
