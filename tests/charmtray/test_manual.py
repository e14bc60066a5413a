"""The manual's links lead somewhere, its commands run, and what it names exists.

The examples of HTTP, Python and the webhook are run beside the tests of those parts.
"""

import itertools
import re
import shlex
import shutil
import zipfile
from urllib.parse import unquote, urlsplit

import pytest
import typer.main

from charmtray.cli import app, run
from tests.calibration.trays import thrown
from tests.manual import PAGES, ROOT, examples, text, tokens
from tests.rig import rigged
from vision.jpeg import encode_jpeg
from vision.labels import load_labels

CHARMTRAY = ("charmtray", "scripts/run")
COMMANDS = typer.main.get_command(app)
FOLDERS = {path.name for path in ROOT.iterdir() if path.is_dir()} - {".cache"}
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")


def anchors(page):
    """As GitHub makes them from headings."""
    pairs = itertools.pairwise(tokens(page))
    titles = [title.content for before, title in pairs if before.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    """The file and the anchor of each link and picture that stays within the repository."""
    for token in tokens(page):
        address = token.attrs.get("href") or token.attrs.get("src")
        if address and not (parts := urlsplit(address)).scheme:
            file = (ROOT / page).parent / unquote(parts.path) if parts.path else ROOT / page
            yield file.resolve(), parts.fragment


@pytest.mark.parametrize("page", PAGES)
def test_every_link_and_anchor_resolves(page):
    for file, anchor in links(page):
        assert file.is_relative_to(ROOT.resolve()) and file.exists(), file
        assert not anchor or anchor in anchors(file), f"{file}#{anchor}"


def test_the_readme_leads_to_every_page():
    linked = {file for file, _ in links("README.md")}
    assert [page for page in PAGES[1:] if (ROOT / page).resolve() not in linked] == []


def commands(page):
    """The words of each command in its code blocks, and the output that is shown for it."""
    for block in examples(page, "sh"):
        for line in block.replace("\\\n", "").splitlines():
            if words := shlex.split(line, comments=True):
                yield words, None
    for block in examples(page, "console"):
        for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            line, _, shown = step.partition("\n")
            yield shlex.split(line), shown


def runnable(page):
    """Those that end by themselves, and need no Pi, no PyTorch and no real photos."""
    return [
        (words, shown)
        for words, shown in commands(page)
        if words[0] in (*CHARMTRAY, "unzip")
        and words[1:2] not in ([], ["serve"], ["doctor"])
        and not any(word.startswith("../") for word in words)
    ]


@pytest.fixture
def among_the_files_it_speaks_of(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    shutil.copytree("tests/fixtures/images", "my-photos")
    labels = tmp_path / "my-photos/labels.jsonl"
    labels.write_text(labels.read_text().splitlines()[0])
    shutil.copy("my-photos/000.jpg", "dice.jpg")
    (tmp_path / "skirmish.toml").write_text(examples("docs/roll-rules.md", "toml")[0])
    frame, _ = thrown()
    if "unzip" in text(page):
        with rigged(tmp_path / "data") as rig:
            rig.client.post("/ui/photo?id=a", content=encode_jpeg(frame)).raise_for_status()
            rig.catch_up()
            export = rig.client.get("/ui/fixtures.zip").content
        (tmp_path / "charmtray-throws.zip").write_bytes(export)


@pytest.mark.parametrize("page", list(filter(runnable, PAGES)))
def test_its_commands_run_and_print_what_is_shown(page, among_the_files_it_speaks_of, capsys):
    for (program, *arguments), shown in runnable(page):
        if program == "unzip":
            with zipfile.ZipFile(*arguments) as archive:
                archive.extractall()
            continue
        assert run(arguments) == 0, arguments
        printed = capsys.readouterr().out
        assert printed == shown if shown else printed


def mentions(page):
    """The words of each command and of each piece of code within a sentence or a table."""
    spans = [token.content for token in tokens(page) if token.type == "code_inline"]
    parts = [part.split() for span in spans for part in span.split("&&")]
    for words in [*parts, *(words for words, _ in commands(page))]:
        yield [word for word in words if word != "sudo"]


def options_under(command):
    own = {name for parameter in command.params for name in parameter.opts if name.startswith("--")}
    return own.union(*map(options_under, getattr(command, "commands", {}).values()))


def options_in(file):
    """Read from its source, since the training's cannot be imported without running it."""
    source = (ROOT / file).read_text("utf-8")
    parameters = re.findall(r"(\w+): Annotated\[", source)
    return {*OPTION.findall(source), *(f"--{name.replace('_', '-')}" for name in parameters)}


def options_offered(words):
    """By the program that these words call. None if it is not one of ours."""
    match words:
        case [program, *arguments] if program in CHARMTRAY:
            command = COMMANDS
            for name in itertools.takewhile(re.compile(r"[a-z][a-z-]*").fullmatch, arguments):
                command = command.commands[name] if hasattr(command, "commands") else command
            return options_under(command)
        case [command, *_] if command in COMMANDS.commands:
            return options_offered(["charmtray", *words])
        case ["scripts/test", *_]:
            return options_in("scripts/test") | options_in("tests/conftest.py")
        case ["scripts/train", *_]:
            return options_in("training/__main__.py")
        case [python, "-m", module, *_] if python.endswith("python"):
            return options_in(module.replace(".", "/") + ".py")
        case [script, *_] if script.startswith(("scripts/", "hardware/", ".ci/")):
            return options_in(script) if (ROOT / script).is_file() else set()
        case [game, *_] if game in COMMANDS.commands["check"].commands:
            return options_offered(["check", game]) | options_offered(["odds", game])
    return None


@pytest.mark.parametrize("page", PAGES)
def test_the_files_commands_and_options_that_it_names_exist(page):
    called = filter(None, map(options_offered, mentions(page)))
    on_this_page = options_under(COMMANDS).union(*called)
    for words in mentions(page):
        for word in words:
            folder, slash, _ = word.partition("/")
            if slash and folder in FOLDERS:
                assert any(ROOT.glob(word.rstrip("/"))), word
        offered = on_this_page if words and words[0].startswith("--") else options_offered(words)
        if offered is not None:
            assert set(OPTION.findall(" ".join(words))) <= offered | {"--help"}, words


def test_every_option_is_in_the_manual():
    assert options_under(COMMANDS) <= set(OPTION.findall(text("docs/command-line.md")))


def test_the_sample_labels_load(tmp_path):
    (sample,) = examples("docs/evaluation.md", "json")
    (tmp_path / "labels.jsonl").write_text(sample)
    photo, video = load_labels(tmp_path)
    assert (photo.dice[0].face, video.rests[0].faces) == ("charm", ("1", "4"))
