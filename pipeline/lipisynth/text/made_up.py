"""Well-formed words that no dictionary has, so that a model must read rather than recall."""

from collections import Counter
from itertools import accumulate
from random import Random

from lipisynth.text.scripts import CLUSTER
from lipisynth.text.vocabulary import Vocabulary

WORDS_SURVEYED = 20_000
FLATTENING = 0.4  # a cluster's count is raised to this power, which lifts the rare ones


class WordMaker:
    """Builds only from whole clusters of real words, so every conjunct and vowel sign is one that occurs."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        surveyed = vocabulary.words[:: 1 + len(vocabulary.words) // WORDS_SURVEYED]
        counts = Counter(CLUSTER.findall(" ".join(surveyed).lower()))
        counts = (
            Counter({cluster: count for cluster, count in counts.items() if cluster[0].isalpha()}) or counts
        )
        self._clusters = list(counts)
        self._totals = list(accumulate(count**FLATTENING for count in counts.values()))

    def word(self, rng: Random) -> str:
        """The head of one word and the tail of another, often with one cluster swapped for a rarer one."""
        if rng.random() < 0.25:
            return "".join(self._draw(rng.randint(1, 5), rng))
        head, tail = (CLUSTER.findall(self._vocabulary.common_word(rng)) for _ in range(2))
        clusters = (
            head[: rng.randint(1, (len(head) + 2) // 2)] + tail[rng.randrange(len(tail) // 3, len(tail)) :]
        )
        if rng.random() < 0.6:
            clusters[rng.randrange(len(clusters))] = self._draw(1, rng)[0]
        return "".join(clusters)

    def _draw(self, count: int, rng: Random) -> list[str]:
        return rng.choices(self._clusters, cum_weights=self._totals, k=count)
