"""Saves a journal and exports of the present version, for every later release to open.

Run `python -m tests.table.save_version` when a new version of the format is about to be released.
"""

import shutil
import tempfile
from pathlib import Path

from rules.dice import COLORS, FATE, Trait, Vocabulary
from rules.roll_rules.presets import preset
from table.journal.database import FILE_NAME
from table.journal.schema import VERSION
from tests.rig import rigged
from tests.table.evening import Evening

SAVED = Path(__file__).parents[1] / "fixtures" / "journals"


def play(evening):
    """A check of every game, up to where Mircalla may reroll her red 2."""
    evening.table.use_vocabulary(Vocabulary((FATE,), {**COLORS, "purple": Trait.GUILE}))
    evening.do("set_charm_on", charm_on=6)
    evening.type("purple:plus")
    evening.underfoot()
    evening.throw("red:charm")
    evening.correct(0, face="2")

    evening.do("choose_game", game="liars-dice")
    evening.do("liars.start", players=["Ada", "Bo"], dice=2)
    ada, bo = evening.view.sheets.players
    evening.do("liars.check", count=2, face="4", bidder=ada.id, challenger=bo.id)
    evening.throw("4 4")
    evening.tap("Bank")
    evening.throw("1 2")

    evening.do("choose_game", game="roll-rules")
    evening.do("rules.choose", rule="sets", text=preset("sets").source)
    evening.throw("1 1 1 2 3")
    evening.add("1", lifting=[4])

    evening.blood("Varney", assets=True)
    evening.throw("red:2 blue:4")
    evening.tap("Loyal hound")
    evening.blood()
    evening.throw("red:2 blue:3")


def save(scratch):
    with Evening(scratch / "played") as evening:
        play(evening)
        exported = evening.table.export_campaign(evening.view.campaign.id)
    (SAVED / f"v{VERSION}.charmtray").write_bytes(exported)
    shutil.copy(evening.folder / FILE_NAME, SAVED / f"v{VERSION}.sqlite3")

    with rigged(scratch / "pictured") as rig:
        first = (SAVED / "v1-with-pictures.charmtray").read_bytes()
        campaign = rig.client.post("/ui/campaigns/import", content=first).json()["table"][
            "campaign"
        ]
        exported = rig.client.get(f"/ui/campaigns/{campaign['id']}/export").content
    (SAVED / f"v{VERSION}-with-pictures.charmtray").write_bytes(exported)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        save(Path(folder))
