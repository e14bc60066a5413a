import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from vision.taught import Testimony as Said

ANSWERS = range(4)
SURE = 0.9

chances = st.lists(st.floats(1e-6, 1), min_size=4, max_size=4).map(lambda c: np.array(c) / sum(c))
confident = st.sampled_from(ANSWERS).map(lambda answer: np.eye(4)[answer] * 0.996 + 0.001)
opinions = st.one_of(chances, confident)
examples = st.tuples(st.sampled_from(ANSWERS), opinions, st.floats(0, 8))


def weigh(network, examples):
    given, opinions, closeness = zip(*examples, strict=True)
    return Said.of(ANSWERS, given, opinions, SURE).weigh(network, np.array(closeness))


@given(opinions, st.lists(examples, min_size=1, max_size=8))
def test_the_result_is_chances_and_far_examples_change_nothing(network, examples):
    weighed = weigh(network, examples)
    assert weighed.min() >= 0
    assert np.isclose(weighed.sum(), 1)
    assert np.allclose(weigh(network, [(*example[:2], 0) for example in examples]), network)


@given(opinions, st.lists(examples, min_size=1, max_size=4, unique_by=lambda each: each[0]))
def test_no_lone_example_makes_another_answer_sure(network, examples):
    weighed = weigh(network, examples)
    assert weighed.argmax() == network.argmax() or weighed.max() < 0.7


@given(confident, examples, st.lists(st.tuples(st.sampled_from(ANSWERS), st.floats(0, 8))))
def test_one_wrong_example_among_right_ones_never_overrules_a_sure_network(network, wrong, others):
    right = [(answer, np.eye(4)[answer], closeness) for answer, closeness in others]
    weighed = weigh(network, [wrong, *right])
    assert weighed.argmax() == network.argmax() or weighed.max() < 0.7
