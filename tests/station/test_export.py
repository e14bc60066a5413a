"""Recorded throws, read back by another library and by our own readers of its formats."""

import io

import PIL.Image
import pytest
import supervision

from station.picture_notes import Picture, PicturedDie
from station.pictures import FULL, Pictures
from station.recordings import labelled_files
from vision.labels import load_labels

THROWS = {
    "00001-a.jpg": [("3", (20, 30, 60, 50)), ("both down", (100, 10, 140, 48))],
    "00002-b.jpg": [],
}


@pytest.fixture
def folder(tmp_path):
    jpeg = io.BytesIO()
    PIL.Image.new("RGB", (200, 100)).save(jpeg, "JPEG")
    recordings = Pictures(tmp_path / "kept")
    for roll, dice in zip("ab", THROWS.values(), strict=True):
        # A label's box ends just past the die's last pixel.
        boxes = [(face, (*box[:2], box[2] - 1, box[3] - 1)) for face, box in dice]
        dice = [PicturedDie(face=f, box=b, color="red", status="thrown") for f, b in boxes]
        picture = Picture(roll=roll, source="camera", width=200, height=100, dice=dice)
        recordings.keep(picture, jpeg.getvalue(), FULL)
    (tmp_path / "fixtures").mkdir()
    for name, content in labelled_files(recordings, {}):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return tmp_path / "fixtures"


def test_supervision_reads_the_yolo_and_the_coco_labels(folder):
    for data_set in (
        supervision.DetectionDataset.from_yolo(str(folder), str(folder), str(folder / "data.yaml")),
        supervision.DetectionDataset.from_coco(str(folder), str(folder / "_annotations.coco.json")),
    ):
        assert {
            path.rpartition("/")[2]: [
                (data_set.classes[index], tuple(box.round()))
                for index, box in zip(found.class_id, found.xyxy, strict=True)
            ]
            for path, _, found in data_set
        } == THROWS


def test_each_of_the_three_formats_says_the_same(folder):
    for first_choice in ("labels.jsonl", "_annotations.coco.json", "data.yaml"):
        photos = load_labels(folder, taught=["both down"])
        assert {p.path.name: [(die.face, die.box) for die in p.dice] for p in photos} == THROWS
        (folder / first_choice).unlink()
