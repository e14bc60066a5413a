"""The Foundry module, on another origin than a real `serve`, with a stand-in for Foundry."""

import itertools
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from rules.dice import Roll
from rules.roll_rules.presets import preset
from tests.manual import ROOT
from tests.rig import rigged
from tests.serving import LIARS_DICE, PATIENCE_S, bid, serving, typed
from tests.table.evening import rolled

pytestmark = pytest.mark.slow


@pytest.fixture
def origin():
    handler = partial(SimpleHTTPRequestHandler, directory=ROOT)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        threading.Thread(target=host.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{host.server_port}"
        host.shutdown()


@pytest.fixture
def server(tmp_path, origin):
    with serving(tmp_path, "--allow-origin", f"{origin}/game", camera="none") as server:
        yield server


@pytest.fixture
def page(browser, origin):
    faults = []
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE_S * 1000)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.goto(f"{origin}/tests/browser/foundry.html")
        yield page
    assert faults == []


def test_each_settled_die_fills_a_waiting_roll_once(page, server):
    status = page.get_by_role("status")

    def configure(key, value):
        page.evaluate("([key, value]) => game.settings.set('charmtray', key, value)", [key, value])

    def do(command):
        return server.client.command(command).raise_for_status().json()["table"]

    def expect_results(*numbers):
        page.wait_for_function(f"roll.results.length >= {len(numbers)}")
        assert page.evaluate("roll.results") == list(numbers)

    def throw_during_an_outage(face, meanwhile=""):
        page.route("**/api/v1/**", lambda route: route.abort())
        server.stop()
        expect(status).to_contain_text("offline")
        page.evaluate(meanwhile)
        server.start()
        do(typed(face))
        page.unroute("**/api/v1/**")
        expect(status).to_have_text("Charmtray is connected")

    do(LIARS_DICE)
    before = do(typed("1"))["plain_roll"]["id"]
    page.evaluate("startRoll(5)")
    configure("address", f" 127.0.0.1:{server.port}/ ")
    expect(status).to_contain_text("the token is wrong")
    configure("token", server.client.get("/ui/remote").json()["token"])
    expect(status).to_have_text("Charmtray is connected")

    # A roll from before the connection stays out, even once a check has used it.
    do(bid(1, "4", in_play=1) | {"roll": before})
    do(bid(1, "4", in_play=2))
    do(typed("4", "3"))
    expect_results(4, 3)

    plain = do(typed("2"))["plain_roll"]
    do({"type": "correct_die", "die": plain["dice"][0]["id"], "kind": "misread", "face": "5"})
    do(bid(1, "4", in_play=1) | {"roll": plain["id"]})
    throw_during_an_outage("6")
    expect_results(4, 3, 2, 6)
    do(typed("5", "1"))
    expect_results(4, 3, 2, 6, 5)

    throw_during_an_outage("3", meanwhile="startRoll(1)")
    do(typed("4"))
    expect_results(4)

    # A roll rule's dice count like any others, and an undo sends none again.
    page.evaluate("startRoll(3)")
    do({"type": "choose_game", "game": "roll-rules"})
    do({"type": "rules.choose", "rule": "highest", "text": preset("highest").source})
    do(typed("2", "6"))
    do({"type": "undo"})
    do(typed("1"))
    expect_results(2, 6, 1)
    corrected, spare, missed = page.evaluate("warnings")
    assert "a 2 on a d6 was sent, and is now corrected to a 5" in corrected
    assert "did not use a 1 on a d6" in spare and "Throw again" in missed


def test_every_shape_is_sent_as_itself_and_further_dice_wait_their_turn(page, origin, tmp_path):
    def throw(dice, expected):
        rig.take_roll(Roll(id=f"r{next(numbers)}", dice=tuple(map(rolled, dice.split()))))
        page.wait_for_function(f"roll.results.length >= {len(expected)}")
        assert page.evaluate("roll.results") == expected

    numbers = itertools.count()
    with rigged(tmp_path) as rig:
        rig.client.do("origins.allow", address=origin).raise_for_status()
        token = rig.client.get("/ui/remote").json()["token"]
        page.evaluate("token => game.settings.set('charmtray', 'token', token)", token)
        page.evaluate(f"game.settings.set('charmtray', 'address', '127.0.0.1:{rig.site.port}')")
        expect(page.get_by_role("status")).to_have_text("Charmtray is connected")

        page.evaluate("startRoll(['d6', 'd4', 'd8', 'd10', 'd12', 'd20'])")
        throw("d8/3 5 d4/4 d10/0 d12/11 d20/17", [3, 5, 4, 10, 11, 17])
        rig.client.do("correct_die", die="r0:1", kind="misread", shape="d12").raise_for_status()
        page.wait_for_function("warnings.length === 1")

        page.evaluate("startRoll(['d100', 'd100', 'd100'])")
        throw("d10/0 d%/00", [100])
        throw("d%/00 d10/7 d%/40", [100, 7])
        throw("d10/0", [100, 7, 40])

        page.evaluate("startRoll(2, true)")
        throw("6 2 d20/6 6 3 1", [6, 2, 6, 3])
        page.wait_for_function("warnings.length === 2")

        # What is left of one roll's throw never goes to the next.
        page.evaluate("startRoll(['d8', 'd20'])")
        throw("4 d8/2", [2])
        page.evaluate("Roll.RESOLVERS.clear(); startRoll(1)")
        throw("5", [5])
    corrected, spare, left = page.evaluate("warnings")
    assert "corrected to a 5 on a d12" in corrected and "did not use a 4 on a d6" in left
    assert "did not use a 6 on a d20 and a 1 on a d6" in spare
