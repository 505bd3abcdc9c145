import math
from itertools import count

import pytest

from stilltrue import deadline


def test_without_a_deadline_there_is_always_time():
    deadline.check()
    deadline.note_unreached("do anything")
    assert (deadline.seconds_left(), deadline.unreached()) == (math.inf, [])


def test_time_runs_out_and_the_deadline_ends_with_its_block():
    with deadline.within(3, count().__next__):
        assert [deadline.is_over() for _ in range(4)] == [False, False, True, True]
        with pytest.raises(deadline.OutOfTime):
            deadline.check()
    assert not deadline.is_over()


def test_an_inner_deadline_can_only_bring_the_end_nearer():
    with deadline.within(0), deadline.within(60):
        assert deadline.is_over()
    with deadline.within(60) as unreached:
        with deadline.within(0):
            assert deadline.is_over()
            deadline.note_unreached("check 2 findings")
            deadline.note_unreached("check 2 findings")
        assert not deadline.is_over()
    assert unreached == ["check 2 findings"]
