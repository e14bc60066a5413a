import json
import re
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import pytest

from charmtray.cli import run
from rules.dice import Kind, Vocabulary
from rules.roll_rules.presets import preset
from station.camera import Camera
from station.choice import CameraChoice
from station.news import News
from station.station import Station
from station.webhook import outbox, sender
from station.webhook.payloads import DISCORD_MAX_LENGTH, for_discord
from station.webhook.post import LONGEST_WAIT_S, RETRIES
from station.webhook.sender import Webhook
from station.webhook.target import Target
from table.errors import RefusedError
from tests.manual import examples
from tests.receiver import HANG_UP, receiving
from tests.rig import StandInReader
from tests.serving import LIARS_DICE, bid, serving, typed, wait_for
from tests.table.evening import Evening


@pytest.fixture
def receiver():
    with receiving() as receiver:
        yield receiver


@pytest.fixture
def evening(tmp_path):
    with Evening(tmp_path) as evening:
        camera = Camera(CameraChoice("none", tmp_path))
        with Station(evening.table, camera, StandInReader(None), tmp_path) as evening.station:
            hear = evening.table.on_change
            # As in play, where the tray's thread tells of one change before it makes the next.
            evening.table.on_change = lambda change: (hear(change), evening.station.catch_up())
            evening.do("set_charm_on", charm_on=6)
            yield evening


@pytest.fixture
def hook(evening, receiver, tmp_path, monkeypatch):
    """Starts a webhook, in place of any earlier one. Its pauses are noted down, not taken."""
    station, post, rest = evening.station, sender.post, Webhook._rest

    def post_once_all_is_shown(*request):
        station.catch_up()
        return post(*request)

    monkeypatch.setattr(sender, "post", post_once_all_is_shown)
    with ExitStack() as stack:

        def start(form=None, url=receiver.url, *, pausing=False, **options):
            stack.close()
            seen = SimpleNamespace(notices=[], pauses=[], waiting=None)

            def watch(state):
                if (notice := state.notices.get("webhook")) != (seen.notices or [None])[-1]:
                    seen.notices.append(notice)
                seen.waiting = state.parts["webhook"].waiting

            def note_pause(webhook, seconds):
                seen.pauses.append(seconds)
                return rest(webhook, seconds if pausing else 0)

            monkeypatch.setattr(Webhook, "_rest", note_pause)
            stack.callback(
                Webhook(station, tmp_path, "webhook", Target.of(url, form, **options)).close
            )
            station.states.add(watch)
            stack.callback(station.states.remove, watch)
            watch(station.state)
            return seen

        yield start


def settle(evening, *faces):
    for face in faces:
        evening.underfoot("Soot")
        evening.throw(face)


def faces_in(posts):
    return [post["outcome"]["dice"][0]["face"] for post in posts]


def test_the_payload_is_the_one_in_the_manual(hook, evening, receiver):
    hook()
    evening.do("rename_campaign", name="Fridays")
    evening.underfoot("Soot")
    evening.throw("red:2")
    (post,) = receiver.take(1)
    shown = json.loads(*examples("docs/remote.md", "json"))
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", post["outcome"]["time"])
    varying = {key: post["outcome"][key] for key in ("id", "time")}
    shown["outcome"]["dice"][0]["id"] = evening.view.check.dice[0].id
    assert receiver.agents == {"Charmtray"}
    assert post == shown | {"id": post["id"], "outcome": shown["outcome"] | varying}


def test_corrections_cancellations_and_undos_are_reported(hook, evening, receiver):
    hook()
    settle(evening, "5")
    evening.correct(0, face="2")
    evening.do("undo")
    evening.do("cancel_check", check=evening.check.id)
    evening.do("undo")
    evening.do("undo")
    posts = receiver.take(7)
    first, second = (post["outcome"]["id"] for post in posts[:2])
    assert [(post["event"], post["outcome"]["id"]) for post in posts] == [
        ("settled", first),
        ("corrected", second),
        ("undone", second),
        ("restored", first),
        ("withdrawn", first),
        ("restored", first),
        ("undone", first),
    ]
    corrected = posts[1]["outcome"]
    assert (corrected["replaces"], corrected["success"]) == (first, True)
    assert corrected["notes"] == ["corrected"]
    assert len({post["id"] for post in posts}) == len(posts)


def test_nothing_is_posted_of_plain_rolls_or_while_in_doubt(hook, evening, receiver):
    hook()
    evening.throw("1")
    settle(evening, "5?face")
    evening.correct(0, face="2")
    (post,) = receiver.take(1)
    assert (post["event"], faces_in([post])) == ("settled", ["2"])


def test_discord_gets_text_that_mentions_nobody(hook, evening, receiver):
    hook("discord")
    evening.do("add_samples")
    name = "@everyone <@1> **x**"
    evening.do("underfoot.character", name=name, species=evening.view.sheets.species[0].id)
    evening.underfoot(name)
    evening.type("5")
    evening.do("undo")
    settled, undone = receiver.take(2)
    told = r"\@everyone \<\@1\> \*\*x\*\* rolled a 5 for Big & Strong: **Failure**."
    told += " A setback. (typed)"
    assert settled == {"content": f"🎲 {told}", "allowed_mentions": {"parse": []}, "flags": 4}
    assert undone["content"] == f"Undone: ~~{told}~~"
    assert receiver.paths[0] == "/hook/SECRET?wait=true"


@pytest.mark.parametrize("filler", ["red 4, " * 400, "🎲 " * 900, "*" * 3000])
def test_a_long_message_is_cut_to_discords_length_and_keeps_its_verdict(evening, filler):
    settle(evening, "2")
    outcome = evening.view.log[0].but(title=f"check, {filler}")
    content = for_discord(News("withdrawn", outcome))["content"]
    assert len(content.encode("utf-16-le")) // 2 <= DISCORD_MAX_LENGTH
    assert re.fullmatch(r"Withdrawn: ~~Soot rolled .*….* \*\*Success\*\*\.~~", content)


def test_it_backs_off_and_keeps_the_order(hook, evening, receiver):
    seen = hook()
    receiver.answers.extend([(500,), HANG_UP, (503,), (408,)])
    settle(evening, "1", "2")
    posts = receiver.take(6)
    assert faces_in(posts) == [*"111112"]
    assert len({post["id"] for post in posts}) == 2
    assert seen.pauses == [1, 2, 4, 8]
    assert seen.notices[0] == "Messages are waiting for the webhook, which answers with status 503."
    assert seen.notices[2] is None


@pytest.mark.parametrize(
    ("answer", "pause", "faces"),
    [
        ((429, {"Retry-After": "7"}), 7, "112"),
        ((429, {"X-RateLimit-Reset-After": "2"}, b'{"retry_after": 41.5}'), 41.5, "112"),
        ((429, {"Retry-After": "1e99"}, b"<html>"), LONGEST_WAIT_S, "112"),
        ((429, {"Retry-After": "nan"}, b'{"retry_after": -3}'), 1, "112"),
        ((503, {"Retry-After": "Fri, 09 Jan 2026 20:00:00 GMT"}), 1, "112"),
        ((200, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "1.5"}), 1.5, "12"),
    ],
)
def test_rate_limits_are_respected(hook, evening, receiver, answer, pause, faces):
    seen = hook()
    receiver.answers.append(answer)
    settle(evening, "1", "2")
    assert faces_in(receiver.take(len(faces))) == [*faces]
    assert seen.pauses == [pause]


@pytest.mark.parametrize(
    "answers", [[(404,)], [(307, {"Location": "/elsewhere"})], [(500,)] * (RETRIES + 1)]
)
def test_a_message_that_will_not_pass_is_told_of_and_holds_up_no_other(
    hook, evening, receiver, caplog, answers
):
    seen = hook()
    receiver.answers.extend(answers)
    settle(evening, "1", "2")
    assert faces_in(receiver.take(len(answers) + 1))[-2:] == ["1", "2"]
    wait_for(lambda: seen.notices[-1] is None)
    assert seen.notices[-2].startswith("A message was not posted")
    assert set(receiver.paths) == {"/hook/SECRET"}
    assert "SECRET" not in caplog.text + str(seen.notices)


def test_play_goes_on_while_the_receiver_hangs_and_the_backlog_is_bounded(
    hook, evening, receiver, monkeypatch
):
    monkeypatch.setattr(outbox, "MOST_WAITING", 2)
    hook()
    receiver.answering.clear()
    settle(evening, "1")
    receiver.take(1)
    settle(evening, "2", "3", "4", "5")
    assert evening.check.verdict.headline == "Failure"
    assert receiver.bodies.empty()
    receiver.answering.set()
    assert faces_in(receiver.take(2)) == ["4", "5"]


def test_unsent_messages_outlast_a_restart_and_go_to_no_other_address(hook, evening, receiver):
    receiver.answers.extend([(429, {"Retry-After": "3000"})] * 2)
    hook(pausing=True)
    settle(evening, "1", "2")
    (refused,) = receiver.take(1)
    hook(pausing=True)
    assert receiver.take(1) == [refused]
    assert hook(url=f"{receiver.url}/other").waiting == 0
    hook()
    assert faces_in(receiver.take(2)) == ["1", "2"]


def test_a_damaged_outbox_stops_no_later_message(hook, evening, receiver, tmp_path, caplog):
    (tmp_path / "webhook-outbox.json").write_text("{")
    hook()
    settle(evening, "1")
    assert faces_in(receiver.take(1)) == ["1"]
    assert "outbox.json is damaged" in caplog.text and "will not be posted" in caplog.text


def test_discord_is_sent_nothing_more_after_a_404(hook, evening, receiver):
    seen = hook("discord")
    receiver.answers.append((404,))
    settle(evening, "1", "2")
    wait_for(lambda: seen.notices == [sender.GONE])
    seen = hook("discord")
    settle(evening, "3")
    assert (seen.notices, seen.waiting, len(receiver.paths)) == ([sender.GONE], 0, 1)
    assert re.fullmatch(r"DiscordBot \(https://\S+, [\d.]+\)", *receiver.agents)


def test_a_forum_channel_is_said_to_need_a_thread(hook, evening, receiver):
    seen = hook("discord")
    receiver.answers.append((400, {}, b'{"message": "Webhooks posted to...", "code": 220001}'))
    settle(evening, "1")
    wait_for(lambda: "needs a thread in a forum channel: connect again" in str(seen.notices))


def test_messages_wait_for_as_long_as_there_is_no_connection(hook, evening, receiver, monkeypatch):
    outage, stream = [httpx.ConnectError("no route")] * 3 * RETRIES, httpx.Client.stream

    def stream_after_outage(*request, **body):
        if outage:
            raise outage.pop()
        return stream(*request, **body)

    monkeypatch.setattr(httpx.Client, "stream", stream_after_outage)
    hook()
    settle(evening, "1", "2")
    assert faces_in(receiver.take(2)) == ["1", "2"]


def test_discord_hears_of_roll_rules_and_taught_faces(hook, evening, receiver):
    hook("discord", plain_rolls=True)
    evening.table.use_vocabulary(Vocabulary((Kind.with_symbol(1, "*skull*"),)))
    evening.type("*skull* 4")
    evening.do("choose_game", game="roll-rules")
    evening.do("rules.choose", rule="highest", text=preset("highest").source)
    evening.type("*skull* 4")
    plain, outcome = (post["content"] for post in receiver.take(2))
    assert plain == r"🎲 Someone rolled \*skull\* and 4, for a total of 5. (typed)"
    assert r"\*skull\* and 4 for Highest die: **Partial success**" in outcome


def test_plain_rolls_are_posted_when_asked_for(hook, evening, receiver):
    hook(plain_rolls=True)
    evening.throw("5?face")
    evening.throw("red:1 blue:4")
    (post,) = receiver.take(1)
    assert (post["event"], "outcome" in post) == ("settled", False)
    assert [die["face"] for die in post["roll"]["dice"]] == ["1", "4"]


def test_the_address_decides_the_format():
    """Addresses are only parsed here: nothing is sent."""
    discord = Target.of(" HTTPS://ptb.Discord.com/api/webhooks/1/a?thread_id=2\n")
    assert discord.is_discord
    assert discord.url.raw_path == b"/api/v10/webhooks/1/a?thread_id=2&wait=true"
    assert not Target.of("https://discord.com.example/api/webhooks/1/a").is_discord
    assert not Target.of("https://discord.com/api/webhooks/1/a", "json").is_discord


@pytest.mark.parametrize(
    "address",
    ["", "localhost/hook", "file:///hook", "http://", "http://a..b", "http://[::1]:99999"],
)
def test_what_is_no_web_address_is_refused(address):
    with pytest.raises(RefusedError, match="from http://"):
        Target.of(address)


@pytest.mark.parametrize(
    "options", [["--webhook", "SECRET"], ["--webhook-format", "json"], ["--webhook-rolls"]]
)
def test_serve_names_a_bad_option(tmp_path, capsys, monkeypatch, options):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    place = ["--camera", "demo", "--host", "127.0.0.1", "--port", "0", "--data", str(tmp_path)]
    assert run(["serve", *place, *options]) == 2
    complaint = capsys.readouterr().err
    assert "--webhook" in complaint
    assert "SECRET" not in complaint


@pytest.mark.slow
def test_serve_posts_keeps_the_address_to_itself_and_stops_mid_post(tmp_path, receiver):
    receiver.answers.append((400,))
    with serving(tmp_path, "--webhook", receiver.url, "--webhook-format", "discord") as server:
        for command in (LIARS_DICE, bid(2, "4", in_play=2), typed("4", "3")):
            server.client.command(command).raise_for_status()
        assert "**Liar!**" in receiver.take(1)[0]["content"]
        state = server.client.wait_for(lambda state: "status 400" in str(state["notices"]))
        receiver.answering.clear()
        server.client.command({"type": "undo"})
        assert receiver.take(1)[0]["content"].startswith("Undone")
        assert server.stop() == 0
        assert "SECRET" not in server.output + str(state)
