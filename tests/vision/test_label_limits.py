"""Label files past their limits are refused in a sentence, with little memory and work."""

import subprocess
import sys

import PIL.Image
import pytest

# It may take 300 MB more than it has once it is loaded, and is killed after 30 s of work.
CAPPED = """
import resource, sys
from pathlib import Path
from vision.labels.records import LabelError
from vision.labels import load_labels

loaded = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (loaded + 300_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for folder in sys.argv[1:]:
    try:
        print("Loaded", len(load_labels(Path(folder))))
    except LabelError as error:
        print(error)
"""
ROW = "0 .5 .5 .1 .1\n"
ALIASES = "a0: &a0 [x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12)
)
OBJECT = "<object><name>3</name><xmin>1</xmin><ymin>1</ymin><xmax>2</xmax><ymax>2</ymax></object>"


def cases():
    """A file's name, its content and the cause that is given."""
    blank_lines = "\n" * 40_000_000
    return [
        ("labels.jsonl", blank_lines, "over 16 MB"),
        ("a.json", blank_lines, "over 16 MB"),
        ("a.txt", blank_lines, "over 1 MB"),
        ("a.xml", blank_lines, "over 1 MB"),
        ("data.yaml", blank_lines, "over 100 kB"),
        ("classes.txt", blank_lines, "over 100 kB"),
        ("labels.jsonl", "\n" * 15_000_000, "holds no labels"),
        ("data.yaml", ALIASES + "names: [*a12]", "one plain name"),
        ("data.yaml", ALIASES + "names: {0: *a12}", "one plain name"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "c">]><annotation>&b;</annotation>', "entities"),
        ("a.json", '{"images": [' + "{}," * 5_000_000 + "{}]}", "over 500,000 objects"),
        ("a.json", '{"images": [' + "1," * 5_000_000 + "1]}", "entry 1 of images"),
        ("labels.jsonl", '{"image": "a.jpg", "dice": [' + "1," * 5_000_000 + "1]}", "'dice 1'"),
        ("a.txt", ROW * 60_000, "over 1,000 boxes"),
        ("a.xml", f"<annotation>{OBJECT * 10_000}</annotation>", "over 1,000 boxes"),
    ]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps to a cap on memory")
def test_each_is_refused_under_a_cap_on_memory(tmp_path):
    files = cases()
    folders = [tmp_path / str(number) for number in range(len(files))]
    for folder, (name, content, _) in zip(folders, files, strict=True):
        folder.mkdir()
        PIL.Image.new("RGB", (200, 100)).save(folder / "a.jpg")
        (folder / "a.txt").write_text(ROW)
        (folder / name).write_text(content)
    said = subprocess.check_output([sys.executable, "-c", CAPPED, *folders], text=True)
    for sentence, (_, _, cause) in zip(said.splitlines(), files, strict=True):
        assert cause in sentence
