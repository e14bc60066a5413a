import pytest
from pydantic import ValidationError

from server.ui import PreviewRequest
from server.validation import explain

PIXIE = {"type": "underfoot.character", "name": "Pix", "species": 1}


@pytest.mark.parametrize(
    ("command", "sentence"),
    [
        (PIXIE | {"name": ""}, "The name cannot be empty."),
        (PIXIE | {"name": " "}, "The name cannot be used: a name cannot be blank."),
        (PIXIE | {"size_shift": 2}, "The size shift must be -1, 0 or 1."),
        (PIXIE | {"species": "elf"}, "The species must be a whole number."),
        (PIXIE | {"age": 2}, "The age does not belong here."),
        (
            PIXIE | {"skills": [{"name": "A", "points": 1}, {"name": "B", "points": 21}]},
            "The points of skill 2 can be at most 20.",
        ),
        (
            PIXIE | {"skills": [{"name": "A", "points": 1}] * 21},
            "The skills can number at most 20.",
        ),
        ({"type": "type_dice", "dice": [{}]}, "The face of die 1 is missing."),
        ({"type": "type_dice", "dice": [4]}, "Die 1 is not in a form that this tray takes."),
        ({"type": "new_session", "number": 0}, "The number must be at least 1."),
        ({"type": "cheat"}, "The command is not one that this tray knows: reload the page."),
    ],
)
def test_a_bad_request_is_explained_in_our_own_words(command, sentence):
    with pytest.raises(ValidationError) as refusal:
        PreviewRequest.model_validate({"command": command})
    error = refusal.value.errors()[0]
    assert explain(error | {"loc": ("body", *error["loc"])}) == sentence
