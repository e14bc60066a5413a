from rules.dice import Square
from vision.detector import Candidate
from vision.shortlist import shortlist, with_room


def at(x, side, score):
    return Candidate(Square(x, 100, side), score)


def test_the_smaller_of_two_likely_candidates_at_a_place_goes_first_and_none_is_lost():
    coarse, fine, apart, weak = at(100, 70, 0.9), at(104, 50, 0.8), at(300, 70, 0.7), at(9, 9, 0.1)
    assert shortlist([coarse, fine, apart, weak]) == ([fine, apart], [weak, coarse])
    assert shortlist([]) == ([], [])


def test_only_candidates_that_could_be_further_dice_get_a_look():
    same, touching = at(110, 50, 0.9), at(150, 50, 0.1)
    large, large_and_weak = at(600, 200, 0.9), at(900, 200, 0.1)
    candidates = [same, touching, large, large_and_weak]
    assert with_room(candidates, [Square(100, 100, 50)]) == [touching, large]
    assert with_room(candidates, []) == candidates
