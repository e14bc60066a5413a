"""Finds the Debian fonts that numerals and emblems are drawn from."""

import re
import subprocess
from pathlib import Path

from fontTools.ttLib import TTFont

from training.errors import TrainingError

PACKAGE_LIST = Path(__file__).parents[1] / "fonts.apt"

EMBLEM_PACKAGES = {
    "fonts-elusive-icons",
    "fonts-entypo",
    "fonts-font-awesome",
    "fonts-glyphicons-halflings",
    "fonts-material-design-icons-iconfont",
    "fonts-materialdesignicons-webfont",
    "fonts-symbola",
}
# Never trained on, so that they can measure how well unseen designs are read.
HELD_OUT_PACKAGES = {
    "fonts-adf-romande",
    "fonts-cabin",
    "fonts-crosextra-caladea",
    "fonts-elusive-icons",
    "fonts-entypo",
    "fonts-karla",
    "fonts-oxygen",
}

# Hairlines would not survive on a die; the rest put other shapes where digits belong.
UNFIT_FONT = re.compile(r"thin|hairline|extralight|D050000L|Symbols|Libertine_I|Biolinum_K", re.I)
# Dingbats, chess pieces, emoji and the private area where icon fonts live.
EMBLEM_RANGES = ((0x2600, 0x2767), (0xE000, 0xF8FF), (0x1F300, 0x1F6FF), (0x1F900, 0x1F9FF))
# Icons that a player would read as a number or as pips.
NUMBER_LIKE_NAME = re.compile(
    r"numeric|dice|die|casino|digit|dot|ellips|looks|filter|exposure|replay|forward|format|counter|record|more|grip|drag"
    r"|radio|adjust|bullseye|braille|minus|remove|^apps$|^circle|blank|^uni26(8.|A[A-C]|[B-C].)$",
    re.I,
)


def font_files(*, emblems: bool, held_out: bool) -> list[Path]:
    packages = [
        package
        for package in PACKAGE_LIST.read_text().split()
        if (package in EMBLEM_PACKAGES) == emblems and (package in HELD_OUT_PACKAGES) == held_out
    ]
    cure = (
        f"The renderer needs Debian's fonts: run `xargs sudo apt-get install -y <{PACKAGE_LIST}`."
    )
    try:
        listing = subprocess.run(["dpkg", "-L", *packages], capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise TrainingError(cure) from error
    paths = (Path(line) for line in listing.stdout.decode().splitlines())
    by_name = {
        path.stem: path
        for path in sorted(paths)
        if path.suffix in {".ttf", ".otf"} and not UNFIT_FONT.search(path.stem)
    }
    return list(by_name.values())


def emblem_characters(font_file: Path) -> list[str]:
    with TTFont(font_file, lazy=True) as font:
        names: dict[int, str] = font.getBestCmap() or {}
    return [
        chr(code)
        for code, name in sorted(names.items())
        if any(low <= code <= high for low, high in EMBLEM_RANGES)
        and not NUMBER_LIKE_NAME.search(name)
    ]
