"""Well-formed words that no dictionary has, so that a model must read rather than recall."""

from collections import Counter
from itertools import accumulate
from random import Random

from lipisynth.text.scripts import CLUSTER
from lipisynth.text.vocabulary import Vocabulary

WORDS_SURVEYED = 30_000
BY_CHARACTER = 0.25  # the share of draws in which every character is as likely as any other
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
        having: dict[str, list[str]] = {}
        for cluster in counts:
            for character in cluster:
                having.setdefault(character, []).append(cluster)
        self._by_character = list(having.values())

    def word(self, rng: Random) -> str:
        """The head of one word and the tail of another, often with one cluster swapped for a rarer one."""
        if rng.random() < 0.25:
            return "".join(self._cluster(rng) for _ in range(rng.randint(1, 5)))
        words = self._vocabulary.common_word(rng), rng.choice(self._vocabulary.words)
        head, tail = (CLUSTER.findall(word) for word in words)
        clusters = (
            head[: rng.randint(1, (len(head) + 2) // 2)] + tail[rng.randrange(len(tail) // 3, len(tail)) :]
        )
        if rng.random() < 0.6:
            clusters[rng.randrange(len(clusters))] = self._cluster(rng)
        return "".join(clusters)

    def _cluster(self, rng: Random) -> str:
        if rng.random() < BY_CHARACTER:
            return rng.choice(rng.choice(self._by_character))
        return rng.choices(self._clusters, cum_weights=self._totals)[0]
