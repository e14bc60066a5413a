"""Reading rules as people write them, mistakes included."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.dice import Die
from rules.roll_rules.document import RuleError, read_text
from rules.roll_rules.parser import parse
from rules.roll_rules.parts import SettingError
from rules.roll_rules.presets import PRESETS, preset
from tests.rules.roll_rules.test_presets import judge

RULE = """\
name = "Mine"
faces = ["axe", "axe", "skull", 4, 5, 6]

[inputs]
bonus = -1
stance = ["bold", "wary"]

[tallies]
axes = "count(face == 'axe') + bonus"

[outcomes]
win = { when = "axes >= 1", success = true, say = "{axes} axe(s)" }
lose = {}
"""
DICE = [Die("axe"), Die("Axe", "red"), Die("skull"), Die("5", "red"), Die("6"), Die("5")]


def tally(formula):
    rule = parse(RULE.replace("count(face == 'axe') + bonus", formula))
    return judge(rule.terms({}), DICE).tallies["axes"]


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("dice", 6),
        ("sum(color == 'red')", 5),
        ("best(2) * 10 + worst(1, value > 0)", 115),
        ("highest(color == 'green')", 0),
        ("alike() + pairs() * 10 + different() * 100", 422),
        ("run(value > 0)", 2),
        ("count(value in [5, 6]) + count(face not in ('axe', 'skull'))", 6),
        ("ceil(sum() / 3) + floor(1 / 2) + sum() // 5 + abs(bonus)", 10),
        ("max(0, bonus) + min(dice, 2, 3)", 2),
        ("dice // (bonus + 1) + dice % (bonus + 1)", 0),
        ("2 if stance == 'bold' else 3", 2),
        ("1 < dice <= 6 AND NOT Bonus \u2265 0", True),
        ("count(face == \u2018AXE\u2019) \u2212 1", 1),
    ],
)
def test_formulas(formula, value):
    assert tally(formula) == value


@pytest.mark.parametrize(
    ("old", "new", "line", "cure"),
    [
        ('name = "Mine"', "", 1, 'name = "My rule"'),
        ('"Mine"', "Mine", 1, '"quotes"'),
        ('"Mine"', '"Mine', 1, "close the quotes"),
        ("name", "```toml\nname", 1, "remove this line"),
        ("faces", "facse", 2, "write faces"),
        (", 6]", "]", 2, "six faces"),
        ("[inputs]", "[input]", 4, "write inputs"),
        ("bonus = -1", "bonus = 1.5", 5, "whole number"),
        ("bonus = -1", 'bonus = "2"', 5, "without quotes"),
        ("bonus = -1", "bonus = { default = 9, max = 6 }", 5, "from -999 to 6"),
        ("bonus = -1", "my-bonus = 1", 5, "small letters and _"),
        ("bonus = -1", "dice = 2", 5, "above the first [heading]"),
        ("bonus = -1", "bonus = 1\nbonus = 2", 6, "used twice"),
        ("== 'axe'", "= 'axe'", 9, "compare with =="),
        ("'axe')", "'axes')", 9, "write axe"),
        ("'axe')", "axe)", 9, "in quotes"),
        ("'axe')", '"axe")', 9, "'single' ones inside"),
        ("face == 'axe'", "face == 6", 9, "value >= 5"),
        ("face == 'axe'", "value == 5 or 6", 9, "value == 5 or value == 6"),
        ("face == 'axe'", "value == highest()", 9, "only one is looked at"),
        ("count(", "cuont(", 9, "write count"),
        ("+ bonus", "+ bonsu", 9, "write bonus"),
        ("+ bonus", "+ axes", 9, "earlier tally"),
        ("+ bonus", "+ value", 9, "inside count"),
        ("+ bonus", "+ sum(value)", 9, "write sum()"),
        ("+ bonus", "/ 2", 9, "floor"),
        ("+ bonus", "+ (stance == 'blod')", 9, "write bold"),
        ("axes >= 1", "axes", 12, "whole comparison"),
        ("success", "sucess", 12, "write success"),
        ("true", '"yes"', 12, "success = true"),
        ("{axes}", "{axe}", 12, "write axes"),
        ('when = "axes >= 1", ', "", 12, "put it last"),
        ("lose = {}", "", 12, "add a last one"),
        ("lose = {}", "[outcomes.lose]\n\n# why\nsay = 3", 16, "say ="),
        ("lose = {}", "lose = {}\n[rerolls]\ntimes = 99", 15, "1 to 9"),
        ("faces", "dice = 61\nfaces", 2, "1 to 60"),
        ("faces", 'dice = "sum()"\nfaces', 2, "formula of the inputs"),
        ("faces", 'carry = "hits"\nfaces', 2, "use one of axes"),
    ],
)
def test_a_mistake_is_refused_with_its_line_and_cure(old, new, line, cure):
    with pytest.raises(RuleError) as refusal:
        parse(RULE.replace(old, new, 1))
    assert refusal.value.line == line and cure in str(refusal.value), str(refusal.value)


@pytest.mark.parametrize(
    "formula",
    [
        "open('rule.toml')",
        "stance.upper()",
        "9 ** 9 ** 9",
        "1 << 999",
        "'a' * 999",
        "[n for n in [1]]",
        "lambda: 1",
        "stance[0]",
        "sum() * sum() * sum() * sum()",
        "1 + " * 500 + "1",
        "(" * 2000 + "1" + ")" * 2000,
        "-" * 5000 + "1",
        "9" * 5000,
        "",
    ],
    ids=lambda formula: formula[:20],
)
def test_what_could_run_long_or_is_not_about_dice_is_refused(formula):
    with pytest.raises(RuleError, match="Line 9"):
        tally(formula)


@pytest.mark.parametrize("text", ["", "#" * 9000, "\n" * 300, "a = " + "[" * 4000, "\0"], ids=len)
def test_what_is_no_rule_is_refused(text):
    with pytest.raises(RuleError):
        parse(text)


@pytest.mark.parametrize(
    "saved",
    [
        RULE.replace("\n", "\r\n").encode("utf-8-sig"),
        RULE.replace("\n", "\r").encode(),
        RULE.replace('"Mine"', "\u201cMine\u201d").replace(" = -1", "\u00a0= \u22121").encode(),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(saved, tmp_path):
    (tmp_path / "mine").write_bytes(saved)
    rule = parse(read_text(tmp_path / "mine"))
    assert (rule.name, judge(rule.terms({}), DICE).headline) == ("Mine", "1 axe")


def test_a_name_may_hold_any_emoji():
    name = "\N{MAGE}\N{ZERO WIDTH JOINER}\N{FEMALE SIGN} duel"
    assert parse(RULE.replace("Mine", name)).name == name


def test_another_encoding_is_named(tmp_path):
    (tmp_path / "mine").write_text(RULE, "utf-16")
    with pytest.raises(RuleError, match="save the file as UTF-8"):
        read_text(tmp_path / "mine")


def test_inputs_are_checked():
    rule = parse(RULE)
    assert judge(rule.terms({"bonus": " +3", "stance": "Wary"}), DICE).headline == "5 axes"
    for inputs, cure in [
        ({"bonus": "two"}, "whole number"),
        ({"bonus": True}, "whole number"),
        ({"stance": "rash"}, "bold, wary"),
        ({"malus": 1}, "use bonus, stance"),
    ]:
        with pytest.raises(SettingError, match=cure):
            rule.terms(inputs)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.sampled_from(PRESETS),
    st.integers(0, 700),
    st.integers(0, 12),
    st.sampled_from([*"\"'()[]{}=.,/-0\n ", "", "dice", "value", " in ", " if ", "true", "sum()"]),
)
def test_an_edited_preset_is_refused_or_judges_any_dice(rule_id, place, length, typed):
    text = preset(rule_id).source
    place %= len(text)
    try:
        rule = parse(text[:place] + typed + text[place + length :])
    except RuleError as error:
        assert 1 <= error.line <= text.count("\n") + 2
        return
    terms = rule.terms({})
    assert judge(terms, DICE).outcome in rule.outcomes and terms.dice
    assert terms.may_reroll(DICE[0]) in (True, False)
