import pytest

from intervals import contains, covers, gaps, merge


@pytest.fixture
def week():
    return [(8, 9), (1, 3), (4, 5), (2, 2)]


@pytest.mark.parametrize("value, inside", [(0, False), (1, True), (2, True), (3, True), (4, False)])
def test_contains(value, inside):
    assert contains((1, 3), value) == inside


def test_merge(week):
    assert merge(week) == [(1, 5), (8, 9)]


def test_gaps(week):
    assert gaps(week) == [(6, 7)]


class TestCovers:
    def test_any_interval_will_do(self, week):
        assert covers(week, 4)
        assert not covers(week, 6)

    def test_nothing_lies_past_the_limit(self, week):
        assert covers(week, 8, limit=8)
        assert not covers(week, 9, limit=8)
