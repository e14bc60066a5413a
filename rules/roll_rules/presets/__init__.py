"""The ready-made rules. Each is a file like those that players write."""

from pathlib import Path

from rules.roll_rules.parser import parse
from rules.roll_rules.rule import Rule

PRESETS = (
    "total", "two-dice", "highest", "hits", "push", "target", "fate", "sets", "symbols",
    "d20", "percent", "exploding", "aces", "battle", "attack", "bank",
)  # fmt: skip


def preset(rule_id: str) -> Rule:
    return parse(Path(__file__).with_name(f"{rule_id}.toml").read_text(encoding="utf-8"))
