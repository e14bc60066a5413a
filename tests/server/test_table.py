"""Several devices at one table."""

from concurrent.futures import ThreadPoolExecutor

from table.limits import MAX_NAME_LENGTH
from tests.serving import LIARS_DICE, bid

NEXT_SESSION = {"type": "new_session"}


def test_every_device_sees_each_change_in_order(rig):
    with rig.client.events() as tablet, rig.client.events() as phone:
        first = next(tablet)[1]["table"]["session"]
        next(phone)
        for _ in range(3):
            rig.client.command(NEXT_SESSION).raise_for_status()
        for device in (tablet, phone):
            states = (state for name, state in device if name == "state")
            assert [next(states)["table"]["session"] - first for _ in range(3)] == [1, 2, 3]


def test_a_double_tap_acts_once(rig):
    before = rig.client.state()["table"]

    def tap(_):
        return rig.client.command(NEXT_SESSION, id="tap", version=before["version"]).status_code

    with ThreadPoolExecutor(4) as fingers:
        assert set(fingers.map(tap, range(4))) == {200}
    assert rig.client.state()["table"]["session"] == before["session"] + 1


def test_of_taps_on_the_same_version_only_the_first_acts(rig):
    before = rig.client.state()["table"]

    def tap(_):
        return rig.client.command(NEXT_SESSION, version=before["version"])

    with ThreadPoolExecutor(4) as devices:
        answers = sorted(devices.map(tap, range(4)), key=lambda answer: answer.status_code)
    assert [answer.status_code for answer in answers] == [200, 409, 409, 409]
    assert answers[-1].json()["reason"] == "stale"
    assert rig.client.state()["table"]["session"] == before["session"] + 1


def test_the_rules_refuse_with_their_reason(rig):
    response = rig.client.command({"type": "undo"})
    assert (response.status_code, response.json()["reason"]) == (422, "refused")
    assert "undo" in response.json()["error"].lower()


def test_a_preview_changes_nothing(rig):
    before = rig.client.command(LIARS_DICE).json()
    preview = rig.client.post("/ui/preview", json={"command": bid(1, "4", 1)}).json()
    assert preview["check"]["chance"]["fraction"] == "1/3"
    assert rig.client.state() == before


def test_a_name_is_kept_as_typed_up_to_its_limit(rig):
    name = '<b>Zo\u00eb\'s "tale"</b>; --'
    state = rig.client.command({"type": "new_campaign", "name": name}).json()
    assert state["table"]["campaign"]["name"] == name
    refusal = rig.client.command({"type": "new_campaign", "name": "x" * (MAX_NAME_LENGTH + 1)})
    assert refusal.json()["error"] == (
        f"The name can be at most {MAX_NAME_LENGTH} characters long."
    )
