import random

from tests.durability.kills import Trial


def test_kills_at_random_moments_lose_nothing(tmp_path):
    met = Trial(tmp_path, random.Random(1)).run(kills=6)
    assert met["kills"] == 6
    assert met["AddTag"]
