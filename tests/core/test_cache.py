"""A worker reads the cache while the window stores newer results in it."""

from roc_app.core.cache import Cache, Job


class Interrupting:
    """An input of a job. A thread may lose its turn whenever one is hashed or compared."""

    def __init__(self):
        self.turns = []

    def __hash__(self):
        self._lose_turn()
        return 0

    def __eq__(self, other):
        self._lose_turn()
        return True

    def _lose_turn(self):
        if self.turns:
            self.turns.pop(0)()


def cutoff_of(_score, cutoff):
    return cutoff


def test_a_result_may_be_superseded_while_it_is_read():
    cache, score = Cache(), Interrupting()
    older, newer = (Job(cutoff_of, (score, cutoff), changing=1) for cutoff in (1, 2))
    cache.run(older)
    score.turns = [lambda: None, lambda: cache.store(newer, 2)]
    assert cache.run(older) == 1


def test_a_result_may_arrive_while_the_cache_is_copied():
    earlier, score = Cache(), Interrupting()
    earlier.now(cutoff_of, score, 1)
    cache = Cache(earlier)
    cache.now(cutoff_of, Interrupting(), 1)
    score.turns = [lambda: cache.now(abs, -1)]
    assert Job(cutoff_of, (score, 1)) in cache.copy(cache.progress)
