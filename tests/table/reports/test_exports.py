import csv
import io
import re
from datetime import timedelta, timezone
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from table.reports import recap, spreadsheet
from table.reports.markdown import escaped
from table.reports.rolls import Rolls
from tests.table.evening import Evening

FRIDAY_AT_SIX_UTC = 1_767_981_600
ZONE = timezone(timedelta(hours=2))
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.fixture
def evening(tmp_path):
    with Evening(tmp_path, clock=lambda: FRIDAY_AT_SIX_UTC) as evening:
        evening.do("set_charm_on", charm_on=6)
        yield evening


def rolls_of(evening, **which):
    return Rolls(evening.table.history, evening.view.campaign.id, **which)


def rows(content, **dialect):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""), **dialect))


def check_for(evening, name):
    evening.do("add_samples")
    species = evening.view.sheets.species[0].id
    evening.do("underfoot.character", name=name, species=species)
    evening.underfoot(name)
    evening.type("3")


def test_the_csv_has_each_roll_in_order_with_what_became_of_it(evening):
    evening.throw("red:3 4")
    evening.underfoot("Soot")
    evening.throw("blue:5")
    evening.correct(0, face="2")
    content = spreadsheet.to_csv(rolls_of(evening), ZONE)
    assert content.startswith(b"\xef\xbb\xbfid,time,")
    assert content.count(b"\r\n") == 5
    columns = ("kind", "status", "character", "success", "dice", "as first read", "notes")
    assert [tuple(row[name] for name in columns) for row in rows(content)] == [
        ("roll", "standing", "", "", "red 3 | 4", "red 3 | 4", ""),
        ("outcome", "replaced", "Soot", "0", "blue 5", "blue 5", ""),
        ("correction", "standing", "Soot", "", "", "", ""),
        ("outcome", "standing", "Soot", "1", "blue 2", "blue 5", "corrected"),
    ]
    assert rows(content)[0]["time"] == "2026-01-09 20:00:00"


def test_a_campaign_is_exported_whole_and_oldest_first(evening):
    for face in "12345":
        evening.throw(face)
    assert [row["dice"] for row in rows(spreadsheet.to_csv(rolls_of(evening)))] == [*"12345"]


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("+Ann", "'+Ann"),
        ("-Ann", "'-Ann"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("\N{FULLWIDTH EQUALS SIGN}A1", "'\N{FULLWIDTH EQUALS SIGN}A1"),
        ("Ann;=A1", "Ann;'=A1"),
        ("007", "'007"),
        ("3/4", "'3/4"),
        ('Zoë "Six", the 2nd 🎲', 'Zoë "Six", the 2nd 🎲'),
    ],
)
def test_a_name_stays_text_in_a_spreadsheet(evening, name, cell):
    check_for(evening, name)
    content = spreadsheet.to_csv(rolls_of(evening))
    assert rows(content)[0]["character"] == cell
    for delimiter in ",;\t":
        lines = csv.reader(content.decode("utf-8-sig").splitlines(), delimiter=delimiter)
        assert not [cell for line in lines for cell in line if re.match(r"\s*[=+\-@]", cell)]


def test_the_recap_tells_what_stands_of_one_session(evening):
    evening.underfoot("Borin")
    evening.throw("1")
    evening.do("new_session")
    evening.underfoot("Soot")
    evening.throw("4")
    evening.do("undo")
    evening.throw("2")
    evening.throw("5 5")
    evening.underfoot("Soot")
    evening.type("5")
    evening.liars(1, "4", in_play=2)
    evening.throw("4 3")
    assert recap.to_markdown(rolls_of(evening, session=2), "Fridays", ZONE) == (
        "# Fridays: game session 2\n\n"
        "3 checks, from Friday 9 January 2026, 20:00 to 20:00.\n\n"
        "| Character | Checks | Succeeded | Failed |\n|---|--:|--:|--:|\n| Soot | 2 | 1 | 1 |\n\n"
        "## Underfoot\n\n"
        "- *20:00* Soot rolled a 2 for Big & Strong: **Success**.\n"
        "- *20:00* Soot rolled a 5 for Big & Strong: **Failure**. A setback. (typed)\n\n"
        "## Liar's Dice\n\n"
        "- *20:00* Someone bid one 4 among 2 dice, and the dice showed 4 and 3: "
        "**The bid stands**. "
        "Counted 1 against a bid of 1. The bidder was right.\n"
    )


@pytest.mark.parametrize(
    ("rule", "counts", "success"), [("total", "0 | 0", ""), ("highest", "1 | 0", "1")]
)
def test_a_roll_that_cannot_fail_is_no_success(evening, rule, counts, success):
    evening.by_rule(rule)
    evening.do("rules.players", players=["Ann"])
    evening.do("rules.roller", player="Ann")
    evening.throw("6 3")
    assert f"| Ann | 1 | {counts} |" in recap.to_markdown(rolls_of(evening, session=1), "Fridays")
    assert rows(spreadsheet.to_csv(rolls_of(evening)))[0]["success"] == success


def test_the_recap_of_an_evening_without_checks(evening):
    assert "No check was settled." in recap.to_markdown(rolls_of(evening, session=1), "Fridays")


def test_a_name_stays_text_in_the_recap(evening):
    name = "# <b>|*A*|</b> [x](http://y) `z` \\"
    check_for(evening, name)
    page = MARKDOWN.render(recap.to_markdown(rolls_of(evening, session=1), name))
    assert unescape(page).count(name) == 3
    assert (page.count("<h1>"), page.count("<td")) == (1, 4)


@given(st.lists(st.sampled_from([*"\\`*_[]()<>#|~!&;:/ a\n", "&amp;", "&#35;", "http://a"])))
def test_any_text_survives_markdown(pieces):
    text = " ".join("".join(pieces).split())
    shown = MARKDOWN.renderInline(escaped(text))
    assert "<" not in shown
    assert unescape(shown) == text


def test_a_time_that_is_no_date_spoils_no_export(tmp_path):
    with Evening(tmp_path / "far", clock=lambda: 1e300) as evening:
        evening.underfoot("Soot")
        evening.throw("2")
        assert rows(spreadsheet.to_csv(rolls_of(evening)))[0]["time"] == ""
        assert "**Success**" in recap.to_markdown(rolls_of(evening, session=1), "Fridays")
