"""Says what is likeliest to cure a trial's misses."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from calibration.trial.throws import TrialDie, TrialThrow
from rules.dice import Doubt, Source

# What the set-up measures: the lamp's tint, how a flat die looks, and where the tray ends.
CURED_BY_SETUP = {Doubt.COLOR, Doubt.COCKED, Doubt.DIE}
SET_UP = (
    "Set the tray up. It then knows your lamp's color, the size of your dice and where to look."
)
TEACH = "Teach the tray these dice. It learns from half of your throws, and is tried on the rest."
NO_CAUSE = "No cause stands out. Try even light, with the camera closer and straight above."


class Cure(BaseModel, frozen=True):
    text: str
    leads_to: Literal["setup", "lesson", "teach"] | None = None


def has_new_face(throw: TrialThrow, die: TrialDie) -> bool:
    """Whether a person named a face that the tray had not been taught."""
    known = throw.scene.read_with.vocabulary.faces_of(die.truth.shape)
    return die.status == "die" and die.truth.face not in known


def cures_for(throws: Sequence[TrialThrow]) -> list[Cure]:
    """The likeliest first. Teaching comes late, since it cannot mend a poor picture."""
    troubled = [throw for throw in throws if throw.misses]
    misses = [(throw, die) for throw in troubled for die in throw.misses.values()]
    from_camera = [throw for throw in throws if throw.scene.source is not Source.PHOTO]

    cures = []
    if new := sorted({die.truth.face for throw, die in misses if has_new_face(throw, die)}):
        faces = ", ".join(f"“{face}”" for face in new)
        text = f"The tray had never seen {faces}. Teach it that die."
        cures.append(Cure(text=text, leads_to="lesson"))

    advice = Counter(sentence for throw in troubled for sentence in throw.advice)
    for sentence, count in advice.items():
        if 2 * count >= len(troubled):
            cures.append(Cure(text=sentence, leads_to="setup" if from_camera else None))

    lacks_setup = any(throw.scene.read_with.tray is None for throw in from_camera)
    for_setup = sum(bool((die.faults | die.doubts) & CURED_BY_SETUP) for _, die in misses)
    last = []
    if len(throws) > 1 and not new and misses:
        last.append(Cure(text=TEACH, leads_to="teach"))
    if lacks_setup and (misses or not all(throw.noticed for throw in throws)):
        place = 0 if 2 * for_setup > len(misses) else len(last)
        last.insert(place, Cure(text=SET_UP, leads_to="setup"))
    return [*cures, *last] or ([Cure(text=NO_CAUSE)] if misses else [])
