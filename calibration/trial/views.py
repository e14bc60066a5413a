"""A trial as the page draws it."""

from typing import Self

from pydantic import BaseModel

from calibration.scene import SceneView
from calibration.trial.cures import Cure
from calibration.trial.tally import Comparison, Tally, counted
from calibration.trial.throws import Outcome, Status, TrialDie, TrialThrow
from calibration.trial.trial import WANTED_THROWS, Trial, Verdict
from rules.dice import Box, Doubt, Shape

# More would be no news, and each brings its throw's whole picture to the page.
MOST_MISSES_SHOWN = 24
QUESTIONS = {
    Doubt.COCKED: "if it is cocked",
    Doubt.DIE: "if it is a die",
    Doubt.FACE: "for its face",
    Doubt.COLOR: "for its color",
}


class TrialDieView(BaseModel, frozen=True):
    at: int
    scene: str
    size: tuple[int, int]
    """That of the scene."""
    box: Box
    shape: Shape
    face: str
    color: str
    status: Status
    outcome: Outcome | None
    """None for one that does not count."""
    note: str
    """What the tray made of it, unless it was simply right."""

    @classmethod
    def of(cls, throw: TrialThrow, at: int) -> Self:
        scene, die = throw.scene, throw.dice[at]
        return cls(
            at=at,
            scene=scene.id,
            size=scene.size,
            box=scene.dice[at].square.box,
            shape=die.truth.shape,
            face=die.truth.face,
            color=die.truth.color,
            status=die.status,
            outcome=die.outcome if die.counts else None,
            note=_note(die) if die.counts else "Not counted",
        )


def _note(die: TrialDie) -> str:
    if die.read is None:
        return "Missed"
    if die.outcome == "asked":
        question = next((text for doubt, text in QUESTIONS.items() if doubt in die.doubts), None)
        return f"Asks {question or 'if it was thrown'}"
    return f"Read as {die.read.name}" if die.faults else ""


class TrialThrowView(BaseModel, frozen=True):
    picture: SceneView
    dice: list[TrialDieView]
    unfinished: str | None
    """The next thing to do, until it can be confirmed."""

    @classmethod
    def of(cls, throw: TrialThrow) -> Self:
        return cls(
            picture=throw.scene.view([*throw.counted]),
            dice=[TrialDieView.of(throw, at) for at in throw.dice],
            unfinished=throw.unfinished(),
        )


class VerdictView(BaseModel, frozen=True):
    headline: str
    tally: Tally
    remarks: list[str]
    misses: list[TrialDieView]
    """Wrong ones first, and not all if there are very many."""
    cures: list[Cure]
    comparison: Comparison | None
    """Of the latest cure."""
    comparing: bool
    learned: int
    """How many of the trial's pictures have been taught."""

    @classmethod
    def of(cls, trial: Trial, verdict: Verdict) -> Self:
        remarks = [verdict.tally.caveat]
        if unnoticed := sum(not throw.noticed for throw in trial.confirmed):
            remarks.append(f"The tray did not notice {counted(unnoticed, 'throw', 'throws')}.")
        if trial.waiting:
            waiting = counted(len(trial.waiting), "throw", "throws")
            remarks.append(f"Left out, since nobody confirmed the dice: {waiting}.")

        misses = [(throw, at) for throw in trial.confirmed for at in throw.misses]
        misses.sort(key=lambda miss: miss[0].dice[miss[1]].outcome != "wrong")
        again = "The last check, beside these new throws"
        repeated = Comparison.of(again, trial.earlier, verdict.tally) if trial.earlier else None
        # What has been done needs no more telling.
        done = {"lesson", "teach"} if verdict.teaching or trial.learned else set()
        return cls(
            headline=verdict.tally.headline,
            tally=verdict.tally,
            remarks=remarks,
            misses=[TrialDieView.of(*miss) for miss in misses[:MOST_MISSES_SHOWN]],
            cures=[cure for cure in verdict.cures if cure.leads_to not in done],
            comparison=verdict.teaching or repeated,
            comparing=verdict.comparing,
            learned=len(trial.learned),
        )


class TrialView(BaseModel, frozen=True):
    confirmed: int
    wanted: int
    waiting: int
    throw: TrialThrowView | None
    """The one to confirm."""
    verdict: VerdictView | None
    trouble: str | None

    @classmethod
    def of(cls, trial: Trial) -> Self:
        verdict, waiting = trial.verdict, trial.waiting
        return cls(
            confirmed=len(trial.confirmed),
            wanted=WANTED_THROWS,
            waiting=len(waiting),
            throw=TrialThrowView.of(waiting[0]) if waiting and not verdict else None,
            verdict=VerdictView.of(trial, verdict) if verdict else None,
            trouble=trial.trouble,
        )
