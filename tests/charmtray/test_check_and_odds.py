import json
from types import SimpleNamespace

import pytest

from charmtray import given_throw
from charmtray.cli import run
from rules.dice import Reading
from tests.table.evening import rolled

UNDERFOOT = "check underfoot --size 2 --kind big"
BLOOD = "check blood-and-bile --trait brawn --difficulty 5"
LIARS = "check liars-dice --bid 2x4"


@pytest.fixture
def answer(capsys):
    def answer(line, *more):
        assert run([*line.split(), *more, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return answer


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (f"{UNDERFOOT} --dice 4,charm,6,2", {"success": True, "charms": 2, "sure": True}),
        (f"{UNDERFOOT} --dice 6,1 --charm-on 1", {"success": True, "charms": 1}),
        (f"{BLOOD} --dice 1,4,4 --dangerous", {"success": False, "successes": 0, "dice_lost": 2}),
        (f"{BLOOD} --dice 4,4,4 --asset-on 3", {"success": True, "successes": 1, "dice_lost": 1}),
        (f"{BLOOD} --dice red:charm,blue:1 --charm-on 1", {"success": False, "dice_lost": 1}),
        (f"{LIARS} --dice 4,6,1", {"success": True, "count": 2}),
        (f"{LIARS} --dice 4,6,2 --charm-on 1", {"success": False, "count": 1}),
        ("odds underfoot --size 3 --kind big --count 2", {"chance": "3/4"}),
        (
            "odds blood-and-bile --difficulty 7 --count 2 --matching 1 --asset",
            {"chance": "91/216", "double": "1/6", "triple": "0", "match_after_best_play": "0"},
        ),
        ("odds liars-dice --bid 3x4 --unseen 2 --dice 4,charm,1", {"chance": "5/9"}),
        ("odds liars-dice --bid 2x1 --unseen 2 --charm-on 1", {"chance": "1/36"}),
        ("odds liars-dice --bid 5x4 --unseen 2", {"chance": "0"}),
    ],
)
def test_answers(answer, line, expected):
    assert answer(line).items() >= expected.items()


@pytest.mark.parametrize(
    "dice",
    [
        "red:2,charm",
        " Red : 2, CHARM,",
        "red:2 charm\r\n",
        "\ufeffred:2;\u00a0charm",
        "red 2, charm",
        "red2 other=charm",
        "red\uff1a\uff12\uff0ccharm",
    ],
)
def test_dice_are_taken_as_people_type_them(answer, dice):
    certain = {"box": None, "shape": "d6", "confidence": 1.0, "sure": True, "doubts": []}
    certain["runner_up"] = {"face": None, "color": None}
    assert answer(UNDERFOOT, "--dice", dice)["dice"] == [
        {"face": "2", "color": "red", **certain},
        {"face": "charm", "color": "other", **certain},
    ]


@pytest.mark.parametrize(
    ("bid", "count"), [("2x4", 3), (" 2 X 4s", 3), ("2 4's", 3), ("2\u00d76", 2), ("2 wilds", 2)]
)
def test_bids_are_taken_as_people_type_them(answer, bid, count):
    assert answer("check liars-dice --dice 4,6,charm,1", "--bid", bid)["count"] == count


@pytest.mark.parametrize(
    ("line", "code", "cause"),
    [
        (UNDERFOOT, 2, "--photo"),
        (f"{UNDERFOOT} --dice 1 --photo a.jpg", 2, "one way"),
        (f"{UNDERFOOT} --dice 1 --charm-on 3", 2, "--charm-on"),
        ("check underfoot --size 2 --kind huge --dice 1", 2, "'--kind': 'huge' is not one of"),
        (f"{UNDERFOOT} --dice 7", 1, "'7' is not a die"),
        (f"{UNDERFOOT} --dice d8:3", 1, "on a d6"),
        ("odds liars-dice --bid 5x4 --unseen 9 --dice d8:4", 1, "d6"),
        (f"{UNDERFOOT} --dice pink:2", 1, "'pink:2' is not a die"),
        (f"{UNDERFOOT} --dice ,", 1, "no dice"),
        (f"{UNDERFOOT} --photo missing.jpg", 1, "missing.jpg"),
        ("check underfoot --size 6 --kind big --dice 1", 1, "1 to 5"),
        (f"{BLOOD} --dice 1,2,3,4", 1, "at most 3"),
        (f"{BLOOD} --dice 1,2 --asset-on 3", 1, "1 to 2"),
        (f"{BLOOD} --dice 1,2 --asset-on 0", 1, "1 to 2"),
        (f"{LIARS} --dice {'1,' * 31}", 1, "at most 30"),
        ("check liars-dice --bid 5x7 --dice 1", 1, "not a bid"),
        ("check liars-dice --bid 0x4 --dice 1", 1, "1 to 30"),
        ("odds underfoot --size 3 --kind big --count 0", 1, "--count"),
        ("odds blood-and-bile --difficulty 8 --count 1 --matching 0", 1, "1 to 7"),
        ("odds blood-and-bile --difficulty 5 --count 2 --matching 3", 1, "0 to 2"),
        ("odds liars-dice --bid 5x4 --unseen 30 --dice 4", 1, "31 dice"),
    ],
)
def test_an_impossible_check_gets_one_sentence(capsys, line, code, cause):
    assert run([*line.split(), "--json"]) == code
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


@pytest.mark.parametrize(
    ("line", "seen", "sure"),
    [
        (UNDERFOOT, "2?color 4", True),
        (UNDERFOOT, "2 4?die", True),
        (UNDERFOOT, "2 4?face", False),
        (UNDERFOOT, "4?die", False),
        (BLOOD, "5?color 2?die", True),
        (BLOOD, "5 2?cocked", False),
        (BLOOD, "5 2 3 1?die", False),
        (f"{BLOOD} --asset-on 2", "1?die 2 4", False),
        (LIARS, "4 4 4?die", False),
        (LIARS, "4 4 4 ?face?die", False),
    ],
)
def test_sure_means_that_no_doubt_could_change_the_outcome(answer, monkeypatch, line, seen, sure):
    dice = [
        Reading(die.face, die.color, box=(at, 0, at + 10, 10), confidence=0.5, doubts=die.doubts)
        for at, die in enumerate(map(rolled, seen.split()))
    ]
    monkeypatch.setattr(given_throw, "open_reader", lambda _: SimpleNamespace(read=lambda _: dice))
    assert answer(line, "--photo", "tray.jpg")["sure"] is sure


def test_without_json_the_answer_is_in_words(capsys):
    run(f"{UNDERFOOT} --dice red:4,charm".split())
    run(["odds", "underfoot", "--size", "3", "--kind", "big", "--count", "2"])
    assert capsys.readouterr().out.splitlines() == [
        "Dice: red 4, charm",
        "Charmed failure. Charm points earned: 1.",
        "Chance of success: 3/4 (75.00%)",
    ]


def test_a_photo_gets_no_outcome_as_if_an_unread_die_were_not_there(capsys, monkeypatch):
    dice = [rolled("4"), rolled("d8/red:?face")]
    monkeypatch.setattr(given_throw, "open_reader", lambda _: SimpleNamespace(read=lambda _: dice))
    assert run(["check", "rule", "total", "--photo", "tray.jpg"]) == 1
    assert "The red d8 in tray.jpg cannot be read" in capsys.readouterr().err
