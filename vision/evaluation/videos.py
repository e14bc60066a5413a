"""Scores the rolls found in videos against their labelled rests."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from vision.labels.records import Rest
from vision.roll import WatchedRoll

# A rest's ends are labelled only to a frame or two.
SLACK_S = 0.1


@dataclass(frozen=True)
class RestVerdict:
    """A rest with its roll, a rest that gave none, or an extra roll."""

    video: Path
    rest: Rest | None
    throw: WatchedRoll | None

    @property
    def right(self) -> bool:
        if not self.rest or not self.throw:
            return False
        faces = sorted(die.face for die in self.throw.dice)
        colors = sorted(die.color for die in self.throw.dice)
        return faces == sorted(self.rest.faces) and colors == sorted(self.rest.colors or colors)


@dataclass(frozen=True)
class RollFigures:
    rolls: int
    rolls_right: int
    extra_rolls: int
    asked: int
    mean_delay_ms: int | None


@dataclass(frozen=True)
class VideoSet:
    name: str
    verdicts: Sequence[RestVerdict]

    @property
    def figures(self) -> RollFigures:
        found = [(v.rest, v.throw) for v in self.verdicts if v.rest and v.throw]
        delays_ms = [max(0, round(1000 * (throw.time - rest.start))) for rest, throw in found]
        return RollFigures(
            rolls=sum(v.rest is not None for v in self.verdicts),
            rolls_right=sum(v.right for v in self.verdicts),
            extra_rolls=sum(v.rest is None for v in self.verdicts),
            asked=sum(not die.sure for _, throw in found for die in throw.dice),
            mean_delay_ms=sum(delays_ms) // len(delays_ms) if delays_ms else None,
        )


def judge_video(
    video: Path, rests: Sequence[Rest], throws: Iterable[WatchedRoll]
) -> list[RestVerdict]:
    """Each rest takes the first roll that was read from one of its frames."""
    spare, verdicts = [throw for throw in throws if throw.dice], []
    for rest in rests:
        during = [it for it in spare if rest.start - SLACK_S <= it.rested <= rest.end + SLACK_S]
        verdicts.append(RestVerdict(video, rest, during[0] if during else None))
        if during:
            spare.remove(during[0])
    return verdicts + [RestVerdict(video, None, throw) for throw in spare]
