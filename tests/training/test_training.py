import json
import shutil

import cv2
import numpy as np
import onnx
import pytest
import torch

from rules.dice import Square
from training.classifier_task import ClassifierTask
from training.detector_task import DetectorTask
from training.export import export, load_weights
from training.fit import fit
from training.labels import place_of
from training.networks import ClassifierNetwork, DetectorNetwork, NumeralNetwork
from training.numeral_task import NumeralTask
from training.photos import backdrops, load_photos
from training.quantize import quantize
from training.real_scenes import locate_dice
from training.scores.dice import die_cases
from training.scores.fitting import Case, fit_score
from training.scores.lessons import lesson_cases, render_lesson
from training.shards import RECIPES, Scenes, load_shards, render_shard
from vision.crops import crop
from vision.looks import look_at
from vision.network import MODELS, Network, Score, score_file, to_planes
from vision.poses import up_in
from vision.recognizer import Recognizer

NETWORKS = [
    ("classifier", ClassifierNetwork, ClassifierTask, (3, 64, 64, 3)),
    ("detector", DetectorNetwork, DetectorTask, (1, 80, 144, 3)),
    ("numerals", NumeralNetwork, NumeralTask, (3, 64, 64, 3)),
]


@pytest.fixture(scope="module")
def scenes(tmp_path_factory, glyphs):
    folder = tmp_path_factory.mktemp("renders")
    for kind in RECIPES:
        render_shard(folder, kind, 0, glyphs, backdrops=[], scenes=12)
    return Scenes(*(load_shards(folder, kind) for kind in RECIPES))


def assert_agree(network, model, shape):
    images = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    given = {"pixels": to_planes(images), "up": np.full((len(images), 2), 0.7, np.float32)}
    given["bearings"] = np.tile(given["up"], 2)
    inputs = {name: given[name] for name in network.inputs}
    with torch.no_grad():
        expected = network.eval()(*map(torch.from_numpy, inputs.values()))
    for theirs, ours in zip(Network(model, threads=1).run(**inputs), expected, strict=True):
        np.testing.assert_allclose(theirs, ours.numpy(), atol=2e-3)


@pytest.mark.parametrize(("name", "network_type", "task_type", "shape"), NETWORKS)
def test_onnx_agrees_with_pytorch_after_training(
    scenes, tmp_path, name, network_type, task_type, shape
):
    network = network_type()
    before = network.head.weight.detach().clone()
    [(step, losses)] = fit(network, task_type(scenes), tmp_path / "state.pt", steps=3, seed=0)
    model = tmp_path / f"{name}.onnx"
    export(network, model)

    assert step == 3
    assert np.isfinite(list(losses.values())).all()
    assert not torch.equal(before, network.head.weight)
    assert_agree(network, model, shape)
    assert b"networks.py" not in model.read_bytes()


@pytest.mark.parametrize(("name", "network_type", "task_type", "shape"), NETWORKS)
def test_training_can_start_from_the_committed_models(name, network_type, task_type, shape):
    network = network_type()
    load_weights(network, MODELS / network.weights)
    assert_agree(network, MODELS / network.weights, shape)


@pytest.mark.parametrize("network", [ClassifierNetwork, DetectorNetwork, NumeralNetwork])
def test_convolutions_take_constant_weights_so_that_the_runtime_can_fuse_them(network):
    graph = onnx.load(MODELS / network.weights).graph
    taken = {each for node in graph.node if node.op_type == "Conv" for each in node.input[1:]}
    assert taken
    assert taken <= {tensor.name for tensor in graph.initializer}


@pytest.mark.parametrize(
    ("network_type", "task_type"),
    [(ClassifierNetwork, ClassifierTask), (NumeralNetwork, NumeralTask)],
)
def test_an_8_bit_network_agrees_with_the_full_one(scenes, tmp_path, network_type, task_type):
    network = network_type()
    shutil.copytree(MODELS / "full", tmp_path / "full")
    quantize(network, task_type(scenes), tmp_path)
    dice = [(s, label) for s in scenes.close for label in s.labels if label["face"] >= 0]
    pixels = to_planes(np.stack([crop(scene.image, place_of(label)) for scene, label in dice]))
    given = {"pixels": pixels, "up": np.array([up_in(place_of(it)) for _, it in dice], np.float32)}
    given["bearings"] = np.tile(given["up"], 2)
    crops = {name: given[name] for name in network.inputs}
    full = Network(MODELS / network.weights, threads=1).run(**crops)[0]

    # The committed one too, which shows that it was made from the committed weights.
    for folder in (tmp_path, MODELS):
        small = Network(folder / network.file, threads=1).run(**crops)[0]
        assert np.abs(small - full).mean() < 0.15


def test_an_interrupted_run_ends_as_an_unbroken_one_does(scenes, tmp_path, monkeypatch):
    monkeypatch.setattr("training.fit.CHECKPOINT_STEPS", 2)

    def start(checkpoint):
        torch.manual_seed(0)
        network = DetectorNetwork()
        return network, fit(network, DetectorTask(scenes), tmp_path / checkpoint, steps=4, seed=1)

    unbroken, run = start("unbroken.pt")
    list(run)
    next(start("broken.pt")[1])
    resumed, run = start("broken.pt")

    assert [step for step, _ in run] == [4]
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict())


def test_a_run_resumes_with_fewer_scenes_than_it_began_with(scenes, tmp_path):
    def train(close, steps):
        alarms = [(scene, Square(88, 88, 30)) for scene in close]
        task = ClassifierTask(Scenes(close, scenes.wide, false_alarms=alarms))
        return [step for step, _ in fit(ClassifierNetwork(), task, tmp_path / "it.pt", steps, 0)]

    assert train(scenes.close, steps=1) == [1]
    assert train(scenes.close[:3], steps=2) == [2]


def test_a_loose_box_is_narrowed_to_the_top_face(tmp_path):
    sprite = cv2.imread("hardware/demo/sprites.png", cv2.IMREAD_UNCHANGED)[:160, 320:480]
    image = np.random.default_rng(0).integers(120, 170, (600, 600, 3), np.uint8)
    np.copyto(image[20:180, 40:200], sprite[..., :3], where=sprite[..., 3:] > 127)
    (tmp_path / "set").mkdir()
    cv2.imwrite(str(tmp_path / "set" / "a.png"), image)
    die = {"box": [40, 35, 185, 180], "face": "3", "color": "blue"}
    (tmp_path / "set" / "labels.jsonl").write_text(json.dumps({"image": "a.png", "dice": [die]}))

    [photo] = load_photos(tmp_path)
    [label] = locate_dice(Recognizer(threads=1), photo).labels

    place = place_of(label)
    assert (place.x, place.y, place.side) == pytest.approx((120, 100, 96), abs=6)
    patches = backdrops([photo])
    assert patches
    assert all(patch.min() >= 120 for patch in patches)


def test_a_fitted_score_gives_the_true_odds_through_onnx(tmp_path):
    rng = np.random.default_rng(0)
    rows = rng.normal(0, 1, (4000, 1, 2)).astype(np.float32)
    chosen = rng.random(len(rows)) < 1 / (1 + np.exp(-2 * rows[:, 0, 0]))
    network, _ = fit_score(
        [Case(row, [not it, bool(it)]) for row, it in zip(rows, chosen, strict=True)]
    )
    export(network, score_file(tmp_path, "die"))
    logits = Score(tmp_path, "die").logits(np.array([[-1, 0], [0, 0], [1, 0]], np.float32))
    assert logits == pytest.approx([-2, 0, 2], abs=0.5)


def test_the_committed_scores_choose_rightly_in_the_cases_that_they_are_fitted_to(scenes, glyphs):
    def share_right(name, cases):
        score = Score(MODELS, name)
        return np.mean([it.right[np.argmax([0, *score.logits(it.evidence)])] for it in cases])

    recognizer = Recognizer(threads=1)
    finds = []
    for scene in scenes.close:
        candidates = recognizer.detector.find(scene.image)
        finds += die_cases(scene, look_at(recognizer.classifier, scene.image, candidates))
    taught = [it for n in range(4) for it in lesson_cases(recognizer, render_lesson(n, glyphs))]
    assert share_right("die", finds) > 0.85
    assert share_right("face", [face for face, _ in taught]) > 0.85
    assert share_right("color", [color for _, color in taught if color]) > 0.8
