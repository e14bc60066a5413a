from hypothesis import given
from hypothesis import strategies as st
from pydantic_core import to_json

from server.changes import change
from tests.serving import LIARS_DICE, bid, changed, typed

JSON = st.recursive(
    st.sampled_from([None, 0, 1, "a"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=8,
)


@given(JSON, JSON)
def test_a_change_turns_the_old_value_into_the_new(old, new):
    assert changed(old, change(old, new)) == new


def test_a_page_that_follows_the_changes_has_the_whole_state_and_gets_no_line_twice(rig):
    with rig.client.events() as events:
        states = (state for name, state in events if name == "state")
        for command in (typed("4", "4"), LIARS_DICE, bid(2, "4", in_play=2), typed("4", "charm")):
            before, after = rig.station.state, rig.client.command(command).json()
            assert next(state for state in states if state["seq"] == after["seq"]) == after
    assert before.table.log[0].text not in to_json(change(before, rig.station.state)).decode()
