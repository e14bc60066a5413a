"""`check rule` and `odds rule`."""

import json
import shlex

import pytest

from charmtray.cli import run
from rules.dice import Doubt, Reading, Vocabulary

RULE = """\
name = "Duel"
[tallies]
axes = "count(face == 'double axe' and color == 'purple')"
[outcomes]
won = { when = "highest(color == 'red') > highest(color != 'red')", success = true }
lost = {}
[values]
"double axe" = 2
"""


@pytest.fixture
def ask(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "duel.toml").write_text(RULE)
    (tmp_path / "bad.toml").write_text(RULE.replace("count", "cont"))
    (tmp_path / "plain.toml").write_text(
        RULE.replace('"double axe" = 2', "6 = 7").replace("face == 'double axe' and ", "")
    )

    def asking(line):
        code = run([*shlex.split(line), "--json"])
        out, err = capsys.readouterr()
        return json.loads(out) if code == 0 else (code, out, err)

    return asking


@pytest.mark.parametrize(
    ("line", "outcome", "tallies"),
    [
        ("highest --dice 6,charm,2", "critical", {"result": 6}),
        ("highest --dice 6,charm,2 --charm-on 1", "success", {"result": 6}),
        ("highest --dice 6,4 --set lowest=yes", "partial", {"result": 4}),
        ("total --dice 3 --set 'Modifier = -4'", "total", {"total": -1}),
        ("total --dice 3,d20:17,d8:red:3,d10:0", "total", {"total": 33}),
        ("symbols --dice d20:17,skull", "symbols", {"17": 1, "skull": 1}),
        ("target --dice 1,2,3 --set need=3 --set reroll-ones=true", "hits", {"hits": 1}),
        ("fate --dice plus,plus,plus,minus", "success", {"total": 2, "margin": 2}),
        (
            "symbols --dice 'red skull, Skull, pink:axe, blank'",
            "symbols",
            {"axe": 1, "blank": 1, "skull": 2},
        ),
        (
            "push --dice yellow:1,red:1,red:1,1 --set base=yellow --set rerolls=1",
            "failure",
            {"sixes": 0, "damage": 1, "wear": 2},
        ),
        ("total --dice 'D20 17, d10:10, d4=red:2'", "total", {"total": 29}),
        ("percent --dice d%:00,d10:0", "failure", {"result": 100}),
        ("exploding --dice 6,6,1 --then 6,2 --then 4", "success", {"hits": 4}),
        ("bank --dice 4 --then 5", "points", {"points": 9}),
        ("duel.toml --dice 'red:3, purple double axe'", "won", {"axes": 1}),
    ],
)
def test_check(ask, line, outcome, tallies):
    answer = ask(f"check rule {line}")
    assert list(answer) == ["outcome", "success", "tallies", "dice", "sure"]
    assert (answer["outcome"], answer["tallies"], answer["sure"]) == (outcome, tallies, True)
    assert answer["success"] == (outcome != "failure")


@pytest.mark.parametrize(
    ("rule", "doubt", "sure"),
    [
        ("highest", Doubt.FACE, True),
        ("total", Doubt.FACE, False),
        ("total", Doubt.COLOR, True),
        ("target", Doubt.DIE, True),
        ("total", Doubt.DIE, False),
    ],
)
def test_a_photo_is_unsure_only_if_a_doubt_matters(ask, monkeypatch, rule, doubt, sure):
    class Reader:
        def read(self, image):
            return [Reading("6"), Reading("6"), Reading("2", doubts=(doubt,))]

    monkeypatch.setattr("charmtray.given_throw.open_reader", lambda profile: Reader())
    assert ask(f"check rule {rule} --photo dice.jpg")["sure"] is sure


@pytest.mark.parametrize("line", ["symbols --dice 'double axe'", "duel.toml --dice 'double axe'"])
def test_a_taught_face_of_no_kind_can_be_typed(ask, monkeypatch, line):
    taught = Vocabulary(other_faces=("double axe",))
    monkeypatch.setattr("charmtray.commands.rule.open_vocabulary", lambda profile: taught)
    assert [die["face"] for die in ask(f"check rule {line}")["dice"]] == ["double axe"]


def test_odds(ask):
    chances = {"strong": "5/18", "weak": "4/9", "miss": "5/18"}
    assert ask("odds rule two-dice --count 2 --set modifier=1") == {"chances": chances}
    assert ask("odds rule plain.toml --count 2 --color red=1")["chances"]["won"] == "5/12"
    assert ask("odds rule d20 --set keep=higher")["chances"]["critical"] == "39/400"
    assert ask("odds rule total --count 2 --shape d4=1 --spread")["spread"]["10"] == "1/24"
    endless = ask("odds rule exploding --count 4 --set obstacle=3")
    assert endless["chances"]["success"] == "125/288" and endless["bound"].startswith("1/1000000")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("check rule nope --dice 1", "one of total, two-dice"),
        (
            "check rule bad.toml --dice 1",
            "bad.toml, line 3: there is no function cont: write count",
        ),
        ("check rule . --dice 1", "Cannot use ."),
        ("check rule sets --dice 1,2", "takes 5 dice, not 2"),
        ("check rule two-dice --dice 1,2,3", "at most 2"),
        ("check rule total --dice " + "1," * 61, "at most 60"),
        ("check rule total --dice d8:9", "'d8:9' is not a die"),
        ("check rule fate --dice 1,2,3,d8:4", "is for d6s"),
        ("check rule total --dice 1,sxi", "'sxi' is not a die"),
        ("check rule total --dice 1 --set bonus=1", "use modifier"),
        ("check rule total --dice 1 --set modifier", "as in --set modifier=1"),
        ("check rule total --dice 1 --set modifier=1.5", "whole number"),
        ("check rule push --dice 1 --set rerolls=2", "from 0 to 1"),
        ("check rule attack --dice 3,4", "calls for 2 dice (wound): give that throw with --then"),
        ("check rule attack --dice 3,4 --then 5", "--then 5 has 1"),
        ("check rule attack --dice 1 --then 5", "has ended before --then 5"),
        ("check rule d20 --dice 4", "as in d20:3"),
        ("check rule percent --dice d10:4,d10:1", "as in d%:30,d10:3"),
        ("odds rule total --shape d7=1", "use one of d4"),
        ("odds rule d20 --shape d8=1", "played with d20s"),
        ("odds rule sets --count 4", "give 5"),
        ("odds rule plain.toml --count 2", "--color red=2"),
        ("odds rule plain.toml --count 2 --color red=3", "from 1 to 2"),
    ],
)
def test_bad_input_gets_one_sentence(ask, line, said):
    code, out, err = ask(line)
    assert (code, out, err.count("\n")) == (1, "", 1) and said in err, err
