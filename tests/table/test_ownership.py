"""Whose throw is it? Nobody gets a settled outcome from another player's dice unasked."""

import random
from collections import Counter
from typing import NamedTuple

import pytest

from rules.blood_and_bile import COLOR_OF

DISOWN = "That was someone else's throw"


def counted(check):
    return sorted(f"{die.color}:{die.face}" for die in check.dice)


def pass_over(evening):
    """Settles the check without its player's word, and leaves its dice lying."""
    evening.type("red:1")
    evening.tap("The next player's throw")


@pytest.fixture
def undecided(evening):
    evening.blood(trait="guile")
    evening.throw("green:2 blue:4 red:1")
    return evening


@pytest.mark.parametrize("lifted", [[0, 1], [0, 1, 2]])
def test_the_next_players_dice_in_the_same_colors_are_asked_about(undecided, lifted):
    undecided.add("blue:5 green:6", lifted)
    assert (undecided.asked, undecided.check.success) == (["reroll"], None)
    undecided.tap("The next player's throw")
    assert (undecided.check.success, undecided.view.plain_roll.total) == (False, 11)


def test_a_reroll_once_the_next_check_is_open_goes_to_its_owner(undecided):
    pass_over(undecided)
    undecided.blood("Varney", trait="brawn")
    undecided.add("green:6", [0])
    assert (undecided.asked, undecided.check.success) == (["owner"], None)
    undecided.tap("A reroll for Mircalla's Guile 5")
    assert (undecided.check.character, undecided.check.stage) == ("Varney", "throw")
    assert undecided.view.earlier[0].success


def test_such_a_reroll_reopens_its_check_if_it_is_in_doubt(undecided):
    pass_over(undecided)
    undecided.blood("Varney", trait="brawn")
    undecided.add("green:6?face", [0])
    undecided.tap("A reroll for")
    assert (undecided.check.character, undecided.asked) == ("Mircalla", ["face"])


def test_one_tap_takes_back_a_reroll_that_was_someone_elses_throw(undecided):
    undecided.add("green:6", [0])
    assert undecided.check.success
    undecided.tap(DISOWN)
    assert (undecided.faces, undecided.check.success) == (["2", "4", "1"], False)
    undecided.blood("Varney", roll=undecided.view.plain_roll.id)
    assert (undecided.faces, undecided.check.success) == (["6"], True)


def test_a_short_throw_that_the_next_player_made_up_waits_again(evening):
    evening.underfoot(skill="Climbing")
    evening.throw("4 5")
    evening.add("1")
    evening.tap(DISOWN)
    assert (evening.faces, evening.check.prompt) == (["4", "5"], "Throw 1 die more")


def test_the_log_has_each_reroll_and_each_refusal(undecided):
    undecided.add("blue:6", [1])
    undecided.tap("Reroll: blue 4 to 6")
    undecided.add("green:3", [0])
    undecided.add("green:6", [2])
    told = [entry.text for entry in reversed(undecided.view.log) if "eroll" in entry.text]
    assert told == [
        "A reroll was refused. Only guile (green) dice may be rerolled here, "
        "and the blue 4 is brawn: it still counts as 4.",
        "Mircalla rerolled the green 2 to 3.",
        "A reroll was refused. The green 3 has had its one reroll: it still counts as 3.",
    ]


def test_a_reroll_by_photo_is_offered_wherever_the_dice_now_lie(evening):
    evening.blood()
    evening.photo("red:2 red:3")
    evening.photo("red:3 red:6")
    evening.tap("Reroll: red 2 to 6")
    assert [die.notes for die in evening.check.dice] == [("Rerolled from 2",), ()]


def blood_left(evening, name):
    return evening.character(name).blood


def test_an_unlawful_reroll_is_not_taken_for_the_next_players_throw(evening):
    evening.blood(trait="guile")
    evening.throw("blue:2 red:3")
    evening.blood("Varney", dangerous=True)
    evening.add("blue:1", lifting=[0])
    assert (evening.asked, blood_left(evening, "Varney")) == (["owner"], 5)
    evening.tap("A reroll for Mircalla's Guile 5: blue 2 to 1 (not allowed)")
    last = evening.view.earlier[0]
    assert (counted(last), evening.check.stage) == (["blue:2", "red:3"], "throw")
    assert evening.view.log[0].text.startswith("A reroll was refused. Only guile")


def test_nor_is_a_second_reroll(evening):
    evening.blood(trait="guile")
    evening.throw("green:2 red:3")
    evening.add("green:1", lifting=[0])
    evening.blood("Varney", dangerous=True)
    evening.add("green:2", lifting=[1])
    assert (evening.asked, blood_left(evening, "Varney")) == (["owner"], 5)
    evening.tap("The throw for Varney")
    assert (counted(evening.check), blood_left(evening, "Varney")) == (["green:2"], 4)


@pytest.mark.parametrize(("thrown", "lifted"), [("blue:6", [0, 1]), ("green:6", [0])])
def test_a_throw_that_cannot_be_that_reroll_needs_no_question(evening, thrown, lifted):
    evening.blood(trait="guile")
    evening.throw("blue:2 red:3")
    evening.blood("Varney")
    evening.add(thrown, lifted)
    assert (evening.asked, evening.check.success) == ([], True)


def test_setting_up_a_check_does_not_decide_for_the_last_player(evening):
    evening.blood(dangerous=True)
    evening.throw("red:2 blue:3")
    evening.blood("Varney")
    assert (evening.check.stage, blood_left(evening, "Mircalla")) == ("decide", 5)
    evening.tap("Keep")
    assert blood_left(evening, "Mircalla") == 4


def test_nor_for_one_whose_reroll_hangs_on_a_doubt(evening):
    evening.blood()
    evening.throw("green:2?color")
    evening.blood("Varney")
    assert (evening.asked, evening.check.character) == (["color"], "Mircalla")


def test_a_player_who_is_deciding_rerolls_as_ever_while_others_wait(undecided):
    undecided.blood("Varney")
    undecided.add("green:6", [0])
    assert (undecided.check.character, undecided.check.success) == ("Mircalla", True)


def test_but_an_only_die_may_have_been_picked_up_by_the_next(evening):
    evening.blood()
    evening.throw("red:2")
    evening.blood("Varney")
    evening.throw("red:6")
    assert (evening.asked, evening.check.success) == (["reroll"], None)
    evening.tap("The next player's throw")
    assert (evening.check.character, evening.check.success) == ("Varney", True)


@pytest.mark.parametrize(
    ("answer", "faces"), [("The push of 2 dice (not allowed)", "645"), ("A new roll", "11")]
)
def test_a_second_push_does_not_become_a_new_roll_unasked(evening, answer, faces):
    evening.by_rule("push")
    evening.throw("6 2 3")
    evening.add("4 5", lifting=[1, 2])
    evening.add("1 1", lifting=[1, 2])
    assert evening.questions[0].text == "No push is left. What was that throw?"
    evening.tap(answer)
    assert (evening.faces, evening.check.stage) == (list(faces), "settled")


@pytest.mark.parametrize(
    ("answer", "roller", "faces"), [("A new roll", "Bo", "5"), ("More dice for Ana", "Ana", "45")]
)
def test_the_next_players_die_does_not_complete_a_short_roll(evening, answer, roller, faces):
    evening.by_rule("two-dice")
    evening.do("rules.players", players=["Ana", "Bo"])
    evening.do("rules.roller", player="Ana")
    evening.throw("4")
    evening.do("rules.roller", player="Bo")
    evening.by_rule("total")
    evening.throw("5")
    assert (evening.asked, evening.check.verdict) == (["reroll"], None)
    evening.tap(answer)
    assert (evening.check.character, evening.faces) == (roller, list(faces))
    assert evening.check.stage == "settled"


@pytest.mark.parametrize(
    ("second", "first_answers"),
    [
        ("red:6 red:3 blue:1", ["Reroll: red 2 to 6"]),
        (
            "red:4 red:3 blue:1",
            [
                "Reroll: red 2 to 4",
                "The same throw, seen again",
                "Reroll: red 2 to 4 and red 3 to 3",
            ],
        ),
    ],
)
def test_a_photographed_reroll_gets_the_few_answers_that_differ(evening, second, first_answers):
    evening.blood()
    evening.photo("red:2 red:3 blue:1")
    evening.photo(second)
    assert evening.answers == [*first_answers, "The next player's throw", "Ignore it"]


def test_a_disowned_die_does_not_go_back_to_the_roll_that_gave_it_up(evening):
    evening.by_rule("two-dice")
    evening.throw("4")
    evening.add("5")
    evening.tap(DISOWN)
    assert (evening.faces, evening.view.plain_roll.total) == (["4"], 5)


def test_a_throw_that_is_no_reroll_in_a_game_without_any_is_kept_as_a_plain_roll(evening):
    evening.underfoot(skill="Climbing")
    evening.throw("4 5 2?cocked")
    evening.add("1", lifting=[0])
    assert (evening.faces, evening.view.plain_roll.total) == (["4", "5", "2"], 1)


class Thrown(NamedTuple):
    color: str
    face: str
    tray_id: str
    may_reroll: bool


class Players:
    """They take turns as a real table does, in any order of opening, lifting and throwing, and
    answer each question truly. `truth` has the dice that each check really came to."""

    def __init__(self, evening, seed):
        self.evening, self.random = evening, random.Random(seed)
        self.truth, self.last, self.events = {}, None, Counter()
        evening.do("choose_game", game="blood-and-bile")
        evening.do("add_samples")

    def turn(self, name):
        evening, character = self.evening, self.evening.character(name)
        evening.do("blood.set_blood", character=character.id, dice=character.form.dice)
        trait = self.random.choice(list(COLOR_OF))
        terms = {"character": character.id, "trait": trait, "difficulty": 6}
        colors = self.random.sample(character.form.dice, self.random.randint(1, 3))
        if self.last and self.random.random() < 0.5:
            dice = self.throw_early(colors)
            self.start(roll=evening.last_roll.id, **terms)
        else:
            was_undecided = self.last and evening.check.stage == "decide"
            self.start(**terms)
            if was_undecided and self.random.random() < 0.6 and self.reroll():
                self.answer("owner", "A reroll for")
            dice = self.throw(*self.perhaps_like_a_reroll(colors))
            if "owner" in evening.asked:
                self.answer("owner", "The throw for")
        self.last = evening.check.id
        self.truth[self.last] = [
            die._replace(may_reroll=die.color == COLOR_OF[trait]) for die in dice
        ]
        while evening.check.stage == "decide" and self.random.random() < 0.4 and self.reroll():
            assert self.asked() is None

    def start(self, **terms):
        was_undecided = self.last and self.evening.check.stage == "decide"
        if was_undecided:
            pass_over(self.evening)
        self.evening.do("blood.check", **terms)
        if "roll" not in terms and self.evening.view.queue:
            self.evening.do("move_check", check=self.evening.view.queue[0].id, to=0)

    def perhaps_like_a_reroll(self, colors):
        """The colors that the next player throws, and the dice that they lift first."""
        free = [die for die in self.truth.get(self.last, ()) if die.may_reroll]
        if free and self.random.random() < 0.5:
            return [free[0].color], [free[0].tray_id]
        share = self.random.choice([0.5, 1])
        return colors, [die.tray_id for die in self.evening.lying if self.random.random() < share]

    def throw(self, colors, lifting):
        evening = self.evening
        places = [at for at, die in enumerate(evening.lying) if die.tray_id in lifting]
        evening.add(" ".join(f"{color}:{self.random.randint(1, 6)}" for color in colors), places)
        return [
            Thrown(die.color, die.face, die.tray_id, False) for die in evening.lying[-len(colors) :]
        ]

    def throw_early(self, colors):
        """While the last player's check is still the one in hand."""
        evening, theirs = self.evening, self.truth[self.last]
        colors, lifting = self.perhaps_like_a_reroll(colors)
        dice = self.throw(colors, lifting)
        if kind := self.asked():
            self.answer(kind, "The next player's throw")
        elif evening.view.plain_roll is None:
            # Nothing tells this from a reroll, so the ruling lets it count.
            lifted = Counter(
                die.color for die in theirs if die.may_reroll and die.tray_id in lifting
            )
            assert Counter(colors) <= lifted
            assert len(theirs) == 1 or any(die.tray_id not in lifting for die in theirs)
            self.events["disowned"] += 1
            evening.tap(DISOWN)
        return dice

    def reroll(self):
        dice = self.truth[self.last]
        old = next((die for die in dice if die.may_reroll), None)
        if old:
            dice[dice.index(old)] = self.throw([old.color], [old.tray_id])[0]
        return old

    def asked(self):
        """About the throw, and not about which die to lose."""
        return next((one.kind for one in self.evening.check.questions if one.kind != "loss"), None)

    def answer(self, kind, label):
        assert (self.asked(), self.evening.check.success) == (kind, None)
        self.events[label] += 1
        self.evening.tap(label)


def test_every_throw_ends_with_its_owner(evening):
    players = Players(evening, seed=0)
    for name in ["Mircalla", "Varney"] * 25:
        players.turn(name)
        for check in (evening.check, *evening.view.earlier):
            assert counted(check) == sorted(f"{d.color}:{d.face}" for d in players.truth[check.id])
    assert len(players.events) == 4, "each way of mistaking a throw was met"


def test_the_die_of_a_one_die_check_thrown_for_the_next_is_asked_about(evening):
    evening.blood(difficulty=2)
    evening.throw("blue:3")
    evening.blood("Varney")
    evening.throw("blue:5")
    assert evening.asked == ["owner"]
    evening.tap("The throw for Varney")
    assert (evening.faces, evening.check.success) == (["5"], True)
