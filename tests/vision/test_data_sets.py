"""YOLO, COCO and Pascal VOC folders. Each holds a 200 x 100 photo with a 3 at the same place."""

import json

import PIL.Image
import PIL.ImageOps
import pytest

from vision.labels import load_labels
from vision.labels.classes import boxes_of_no_size, face_of, unscored_classes
from vision.labels.records import LabelError
from vision.photo import PhotoError

BOX = (20, 30, 60, 50)
ROW = "1 0.2 0.4 0.2 0.2\n"
YAML = "train: ../train/images\nnames: ['d8-1', '3']\n"
PHOTO = object()


def coco(name="a.jpg", size=(200, 100), **changes):
    annotation = {"id": 1, "image_id": 0, "category_id": 1, "bbox": [20, 30, 40, 20], **changes}
    lists = {
        "categories": [{"id": 0, "name": "dice"}, {"id": 1, "name": "Three"}],
        "images": [{"id": 0, "file_name": name, "width": size[0], "height": size[1]}],
        "annotations": [annotation],
    }
    return json.dumps(lists, indent=1)


def voc(*names, box=BOX, size=(200, 100)):
    edges = zip(("xmin", "ymin", "xmax", "ymax"), box, strict=True)
    bounds = "".join(f"<{edge}>{value}</{edge}>" for edge, value in edges)
    objects = "".join(
        f"<object><name>{n}</name><bndbox>{bounds}</bndbox></object>\n" for n in names
    )
    size = f"<size><width>{size[0]}</width><height>{size[1]}</height></size>"
    return f"<annotation><filename>old.jpg</filename>\n{size}\n{objects}</annotation>"


@pytest.fixture
def load(tmp_path):
    def load(files, within="", **options):
        for name, content in files.items():
            path = tmp_path / "set" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is PHOTO:
                PIL.Image.new("RGB", (200, 100)).save(path)
            else:
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_labels(tmp_path / "set" / within, **options)

    return load


ROBOFLOW = {"data.yaml": YAML, "valid/images/a.jpg": PHOTO, "valid/labels/a.txt": ROW}
DARKNET = {"obj.names": "d8-1\nd6-3\n", "train.txt": "obj/a.JPG", "obj/a.JPG": PHOTO}
LAYOUTS = {
    "Roboflow": ROBOFLOW,
    "polygon": {**ROBOFLOW, "valid/labels/a.txt": "1 .1 .4 .2 .3 .3 .4 .2 .5"},
    "pose": {**ROBOFLOW, "valid/labels/a.txt": "1 .2 .4 .2 .2 .1 .3 2 0 0 0"},
    "pose of one point": {**ROBOFLOW, "valid/labels/a.txt": "1 .2 .4 .2 .2 .1 .3 1"},
    "pose with no visibility": {
        **ROBOFLOW,
        "data.yaml": YAML + "kpt_shape: [2, 2]",
        "valid/labels/a.txt": "1 .2 .4 .2 .2 .1 .3 0 0",
    },
    "polygon as long as a pose": {
        **ROBOFLOW,
        "valid/labels/a.txt": "1 .1 .4 .2 .3 .3 .4 .2 .5 .15 .45",
    },
    "AVIF": {"classes.txt": "one\nthree\n", "a.avif": PHOTO, "a.txt": ROW},
    "beside other large files": {**ROBOFLOW, "lock.yaml": "a: b\n" * 30_000},
    "COCO polygon with a box of zeros": {
        "a.json": coco(bbox=[0, 0, 0, 0], segmentation=[[20, 40, 40, 30, 60, 50]]),
        "a.jpg": PHOTO,
    },
    "with confidence": {**ROBOFLOW, "valid/labels/a.txt": "1 0.2 0.4 0.2 0.2 0.93"},
    "from Notepad": {**ROBOFLOW, "valid/labels/a.txt": f"\r\n{ROW}\r\n".encode("utf-8-sig")},
    "with an unlabelled split": {**ROBOFLOW, "test/images/b.jpg": PHOTO, "cover.png": PHOTO},
    "zipped on a Mac": {**ROBOFLOW, "valid/images/._a.jpg": "x", "__MACOSX/a.xml": "x"},
    "Ultralytics": {
        "dice.yaml": "names:\n  0: d8\n  1: 3\n",
        "images/val/a.png": PHOTO,
        "labels/val/a.txt": ROW,
    },
    "darknet": {**DARKNET, "obj/a.txt": ROW},
    "labelImg's YOLO": {"classes.txt": "one\nthree\n", "a.jpg": PHOTO, "a.txt": ROW},
    "COCO": {"train/_annotations.coco.json": coco(), "train/a.jpg": PHOTO},
    "COCO's own splits": {
        "annotations/instances_val2017.json": coco(),
        "train2017/a.png": "another split's",
        "val2017/a.jpg": PHOTO,
    },
    "COCO polygon": {
        "a.json": coco("C:\\up\\a.jpg", bbox=[], segmentation=[[20, 40, 40, 30, 60, 50]]),
        "images/a.jpg": PHOTO,
    },
    "COCO, since shrunk": {"a.json": coco(size=(400, 200), bbox=[40, 60, 80, 40]), "a.jpg": PHOTO},
    "VOC": {"a.xml": voc("d6-3"), "a.jpg": PHOTO},
    "VOC with no size": {"a.xml": voc("3", size=(0, 0)), "a.jpg": PHOTO},
    "VOCdevkit": {"VOC2007/Annotations/a.xml": voc("3"), "VOC2007/JPEGImages/a.jpg": PHOTO},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_die(load, layout):
    (photo,) = load(LAYOUTS[layout])
    assert [(die.face, die.box) for die in photo.dice] == [("3", BOX)]


def test_splits_are_read_together_or_alone(load):
    files = {**ROBOFLOW, "train/images/a.jpg": PHOTO, "train/labels/a.txt": ROW * 2}
    files["train/images/empty.jpg"] = PHOTO
    assert [len(photo.dice) for photo in load(files)] == [2, 0, 1]
    assert len(load({}, "data.yaml")) == 3
    for split in ("valid", "valid/images"):
        assert [die.face for photo in load({}, split) for die in photo.dice] == ["3"]


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.avif"])
@pytest.mark.parametrize("orientation", [5, 6, 7, 8])
def test_boxes_drawn_without_the_exif_turn_follow_it(tmp_path, orientation, name):
    stored, exif = PIL.Image.new("L", (200, 100)), PIL.Image.Exif()
    stored.paste(255, BOX)
    exif[0x0112] = orientation
    stored.save(tmp_path / name, exif=exif)
    stored.getexif()[0x0112] = orientation
    upright = PIL.ImageOps.exif_transpose(stored).getbbox()
    for labels in (voc("3"), voc("3", box=upright, size=(100, 200))):
        (tmp_path / "a.xml").write_text(labels)
        assert load_labels(tmp_path)[0].dice[0].box == upright


@pytest.mark.parametrize(
    ("face", "names"),
    [
        ("3", ["3", "Three", "d6-3", "D6_3", "d6p-3", "dice3", "Die 3", "face_three", "3 pips"]),
        ("6", ["6", "d6-6", "six"]),
        ("dice", ["dice", "Die", "d6"]),
        ("both down", ["Both Down", "both_down"]),
        (None, ["d10-3", "d8p-1", "d4", "7", "13", "-1", "+1", "pip", "red-3", "diet", "d66"]),
    ],
)
def test_names_that_say_their_face(face, names):
    assert {name: face_of(name, ["both down"]) for name in names} == dict.fromkeys(names, face)


def test_other_classes_are_left_out_until_they_are_mapped(load):
    files = {"a.xml": voc("3", "Skull", "d10-7", "d10-7", "dice"), "a.jpg": PHOTO}
    assert unscored_classes(load(files)) == {"d10-7": 2, "dice": 1, "skull": 1}
    (photo,) = load(files, classes={"SKULL": "One", "3": "Pow"})
    assert [die.face for die in photo.dice] == ["Pow", "1", None, None, None]


def test_the_one_class_dice_says_only_where_they_are(load):
    (die,) = load({"a.xml": voc("Dice"), "a.jpg": PHOTO})[0].dice
    assert (die.face, die.any_face) == (None, True)


@pytest.mark.parametrize("names", [{}, {"classes.txt": "0\n1\n2\n3\n4\n5\n"}])
def test_classes_counted_from_zero_are_not_taken_for_faces(load, names):
    files = {"a.jpg": PHOTO, "a.txt": ROW, **names}
    assert unscored_classes(load(files)) == {"class 1": 1}
    assert load(files, classes={"1": "2"})[0].dice[0].face == "2"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        *(
            ({**ROBOFLOW, "valid/labels/a.txt": f"{ROW}\n{row}"}, rf"Line 3 of .*a\.txt .*{cause}")
            for row, cause in [
                ("1 0.5 0.5", "too short"),
                ("three 0.5 0.5 0.1 0.1", "more than numbers"),
                ("1 20 30 40 20", "fractions"),
                ("1 nan 0.5 0.1 0.1", "fractions"),
                ("2 0.5 0.5 0.1 0.1", "class 2"),
                ("1 0.5 0.5 -0.1 0.1", "box"),
            ]
        ),
        ({**ROBOFLOW, "data.yaml": "nc: 1\nnames: [a: b: c"}, r"Line 2 of .*data\.yaml"),
        ({"a.json": coco()[:-9], "a.jpg": PHOTO}, r"Line \d\d of .*a\.json is not JSON"),
        ({"a.json": coco(bbox=[1, 2]), "a.jpg": PHOTO}, r"Line 23 of .*a\.json .*bbox"),
        ({"a.json": coco(bbox=[]), "a.jpg": PHOTO}, "Line 23 .* no box"),
        ({"a.json": coco(category_id=7), "a.jpg": PHOTO}, "Line 23 .* not listed"),
        ({"a.json": coco()}, r"Line 15 .* names a\.jpg"),
        ({"a.xml": voc("3")[:-4], "a.jpg": PHOTO}, r"Line 4 of .*a\.xml is not XML"),
        ({"a.xml": voc("3", box=(1, 2, "x", 4)), "a.jpg": PHOTO}, "Line 3 .* 'xmax'"),
        ({"a.xml": voc("3")}, r"a\.xml labels a photo that is not there"),
        ({"a.jpg": PHOTO, "package.json": "{}"}, "No labelled photos"),
    ],
)
def test_a_malformed_label_names_its_file_and_line(load, files, cause):
    with pytest.raises(LabelError, match=cause):
        load(files)


def test_a_labelled_file_that_is_no_photo_is_named(load):
    with pytest.raises(PhotoError, match=r"a\.jpg is not a photo"):
        load({**ROBOFLOW, "valid/images/a.jpg": "text"})


@pytest.mark.parametrize(
    "files",
    [
        {"a.txt": "1 0.5 0.5 0 0.1", "classes.txt": "one\nthree"},
        {"a.txt": "1 0.5 0.5 0.0000001 0.1", "classes.txt": "one\nthree"},
        {"a.json": coco(bbox=[1, 2, 0, 0])},
        {"a.xml": voc("3", box=(5, 5, 9, 5))},
        {"labels.jsonl": '{"image": "a.jpg", "dice": [{"box": [5, 5, 5, 5], "face": "3"}]}'},
    ],
)
def test_a_box_of_no_size_is_left_out_and_counted(load, files):
    labels = load({**files, "a.jpg": PHOTO})
    assert not labels[0].dice[0].scored
    assert (boxes_of_no_size(labels), unscored_classes(labels)) == ({"a.jpg": 1}, {})


def by_folder(labels):
    return {photo.path.parent.name: photo.dice[0].face for photo in labels}


def test_photos_in_folders_that_are_named_by_face(load):
    folders = ["train/3", "valid/Five", "train/Skull", "d8/9", "2024-01-01", "unlabeled", "d8"]
    labels = load({"cover.jpg": PHOTO} | {f"{folder}/a.jpg": PHOTO for folder in folders})
    known = dict.fromkeys(["set", "Skull", "9", "2024-01-01", "unlabeled", "d8"]) | {
        "3": "3",
        "Five": "5",
    }
    assert by_folder(labels) == known and labels[0].dice[0].box == (0, 0, 200, 100)
    assert by_folder(load({}, new_faces=True)) == known | {"Skull": "Skull"}
    assert by_folder(load({}, taught=["SKULL"])) == known | {"Skull": "SKULL"}
    assert by_folder(load({}, classes={"skull": "charm"})) == known | {"Skull": "charm"}
    assert by_folder(load({}, "train/3")) == {"3": "3"}


@pytest.mark.parametrize("within", ["", "1"])
def test_folders_counted_from_zero_are_not_taken_for_faces(load, within):
    with pytest.raises(LabelError, match="--class"):
        load({f"{number}/a.jpg": PHOTO for number in range(6)}, within, new_faces=True)
    assert by_folder(load({}, within, classes={"1": "2"}))["1"] == "2"


@pytest.mark.parametrize("name", ["dice", "Tuesday"])
def test_a_folder_of_unsorted_photos_is_no_face(load, name):
    with pytest.raises(LabelError, match="No labelled photos"):
        load({f"{name}/a.jpg": PHOTO}, name, new_faces=True)


def test_a_folder_above_may_give_the_shape(load):
    labels = load({"D20/17/a.jpg": PHOTO, "d10/0/a.jpg": PHOTO, "d6/3/a.jpg": PHOTO})
    assert [photo.dice[0].as_class for photo in labels] == ["d20:17", "d10:0", "3"]
