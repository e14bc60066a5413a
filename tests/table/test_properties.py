"""Seeded evenings of random throws and taps, after each of which the invariants must hold."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from rules.dice import Motion
from rules.roll_rules.presets import preset
from table.checks.judging import standing_of
from table.errors import RefusedError
from tests.table.evening import Evening

FACES = ["1", "2", "3", "4", "5", "6", "charm"]
COLORS = ["red", "red", "red", "green", "blue", "other"]
DOUBTS = [""] * 20 + ["?face", "?color", "?cocked", "?die"]
STEPS = 150


class Monkey:
    def __init__(self, evening, seed):
        self.evening, self.random = evening, random.Random(seed)
        for game in ("underfoot", "blood-and-bile"):
            evening.do("choose_game", game=game)
            evening.do("add_samples")
        evening.do("blood.challenge", name="The vault", total=5)
        evening.do("liars.start", players=["Ada", "Bo", "Cy"], dice=2)
        evening.do("choose_game", game=evening.view.games[seed % len(evening.view.games)].id)
        self.setting_up = steps_of(evening)

    def dice(self):
        pick = self.random.choice

        def die():
            if self.random.random() < 0.03:
                return pick(["d8/red:?face", "d10/?face?cocked", "?face?color?die"])
            return f"{pick(COLORS)}:{pick(FACES)}{pick(DOUBTS)}"

        return " ".join(die() for _ in range(pick([1, 1, 1, 2, 2, 3, 4])))

    def terms(self):
        pick, view = self.random.choice, self.evening.view
        if view.game == "liars-dice":
            bidder, challenger = self.random.sample(view.sheets.players, 2)
            rivals = pick([{}, {"bidder": bidder.id, "challenger": challenger.id}])
            bid = {"count": 2, "face": "4", "in_play": pick([2, 3, 6])}
            return {"type": "liars.check", **bid, **rivals}
        if view.game == "roll-rules":
            rule = pick(["total", "push", "sets", "two-dice"])
            return {"type": "rules.choose", "rule": rule, "text": preset(rule).source}
        who = pick(view.sheets.characters)
        if view.game == "underfoot":
            return {
                "type": "underfoot.check",
                "character": who.id,
                "kind": pick(["big", "small"]),
                "skill": pick([None, who.skills[0].name]),
                **pick([{}, {"trick": who.tricks[0].name, "bought": pick([0, 1])}]),
            }
        return {
            "type": "blood.check",
            "character": who.id,
            "trait": pick(["reflexes", "reflexes", "brawn"]),
            "difficulty": pick([4, 5, 7]),
            "dangerous": pick([True, False]),
            "challenge": pick([None, view.sheets.challenges[0].id]),
        }

    def step(self):
        """Does one thing. Only a tap may be refused: no throw ever is."""
        evening, pick = self.evening, self.random.choice
        places = range(len(evening.lying))
        if self.random.random() < 0.6:
            with suppress(RefusedError):
                evening.send(self.command())
        elif self.random.random() < 0.03:
            evening.restart()
        elif places and self.random.random() < 0.1:
            evening.add("", self.random.sample(places, pick(places) + 1))
        elif places and self.random.random() < 0.2:
            evening.knock(pick(places), pick(FACES), pick([Motion.MOVED, Motion.UNCLEAR]))
        elif places and self.random.random() < 0.4:
            lifted = self.random.sample(places, pick([1, pick(places) + 1]))
            colors = [evening.lying[place].color for place in lifted]
            evening.add(" ".join(f"{one}:{pick(FACES)}{pick(DOUBTS)}" for one in colors), lifted)
        else:
            throw = pick([evening.throw] * 4 + [evening.add, evening.photo, evening.type])
            throw("red:2 5" if throw == evening.type else self.dice())

    def command(self):
        evening, pick = self.evening, self.random.choice
        view = evening.view
        checks = [check for check in (view.check, view.check, *view.earlier) if check]
        dice = [die.id for check in checks for die in check.dice]
        choices = [self.terms()] * 3
        choices += [pick(question.answers).command for question in evening.questions] * 8
        if view.game in ("underfoot", "blood-and-bile"):
            group = {terms["character"]: terms for terms in (self.terms(), self.terms())}
            kind = self.terms()["type"].replace("check", "group")
            choices.append({"type": kind, "checks": list(group.values())})
        for waiting in view.queue[-1:]:
            choices.append({"type": "move_check", "check": waiting.id, "to": pick([0, 1, 2])})
            choices += [waiting.actions[-1].command, self.terms() | {"amends": waiting.id}]
        buttons = evening.buttons()
        if steps_of(evening) <= self.setting_up:
            buttons.remove(view.undo)
        choices += [pick(buttons).command for _ in range(3) if buttons]
        if checks and view.game != "roll-rules":
            choices.append(self.terms() | {"amends": pick(checks).id})
        if dice:
            about = {"die": pick(dice), "kind": pick(["misread", "count_as"])}
            said = pick(
                [{"face": pick(FACES)}, {"color": pick(COLORS)}, {"shape": pick(["d6", "d8"])}]
            )
            choices.append({"type": "correct_die", **about, **said})
        rare = [{"type": "new_session"}, {"type": "set_charm_on", "charm_on": pick([1, 6])}]
        rare += [{"type": "choose_game", "game": game.id} for game in view.games]
        rare += [{"type": "correct_die", "remove": True, **about}] if dice else []
        for who in view.sheets.characters if view.game == "blood-and-bile" else ():
            rare += [pick(who.dice).toggle, pick(who.assets).toggle]
        return pick([*choices, pick(rare)])


def state_of(evening):
    return evening.table._draft.state


def check_invariants(evening):
    state, view = state_of(evening), evening.view
    for sheets in state.sheets.values():
        assert all(0 <= account.value <= account.most for account in sheets.accounts().values())
    assert sum(check.outcome is None for check in state.checks.values()) <= 1
    for check in state.checks.values():
        assert (check.outcome is not None) == (standing_of(check).stage == "settled")
        assert check.outcome is None or not (check.is_short or check.has_too_many)
        assert check.outcome is None or all(check.can_count(die.die) for die in check.dice)
    assert [one.id for one in view.queue] == [one.id for one in state.queue]
    assert not state.checks.keys() & {one.id for one in state.queue}
    assert not state.waiting or view.check.stage == "ask", "a throw waits only for an answer"
    ids = Counter(die.id for check in state.checks.values() for die in check.dice)
    assert all(times == 1 for times in ids.values()), "no die counts twice"
    if view.check and view.check.stage != "settled":
        assert evening.table.preview(view.check.actions[-1].command).refusal is None, "a way out"
    if view.check and view.check.stage == "ask":
        assert view.check.success is None
        assert view.check.questions[0].answers
        for answer in view.check.questions[0].answers:
            assert evening.table.preview(answer.command).refusal is None, answer.label


@pytest.mark.parametrize(
    "seed",
    [pytest.param(seed, marks=() if seed in (1, 3) else pytest.mark.slow) for seed in range(12)],
)
def test_invariants_hold_and_undo_restores_every_state_exactly(new_evening, tmp_path, seed):
    evening = new_evening
    monkey = Monkey(evening, seed)
    states = [state_of(evening)]
    for _ in range(STEPS):
        version, steps = evening.view.version, steps_of(evening)
        monkey.step()
        check_invariants(evening)
        if steps_of(evening) < steps:
            states.pop()
        elif evening.view.version > version:
            states.append(state_of(evening))
        assert state_of(evening) == states[-1]
    with Evening(tmp_path / "elsewhere") as elsewhere:
        elsewhere.do("rename_campaign", name="Another")
        elsewhere.table.import_campaign(evening.table.export_campaign(evening.view.campaign.id))
        for state in reversed(states):
            assert state_of(elsewhere) == state
            elsewhere.do("undo")


def steps_of(evening):
    return evening.table._database.connection.execute("SELECT count(*) FROM steps").fetchone()[0]
