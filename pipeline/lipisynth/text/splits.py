"""Dividing words and counts among train, validation and test."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from hashlib import blake2b

from lipisynth.errors import InputError
from lipisynth.text.labels import split_key

Shares = Sequence[float]  # train, validation, test, on any scale


def parse_shares(splits: str | Sequence[float]) -> list[float]:
    """Train, validation and test. Two numbers are train and test."""
    try:
        shares = [
            float(share) for share in (re.split(r"[,/:]", splits) if isinstance(splits, str) else splits)
        ]
    except (ValueError, TypeError):
        shares = []
    if len(shares) not in (2, 3) or min(shares) < 0 or not 0 < sum(shares) < math.inf:
        raise InputError(f"--splits {splits!r}: give train, validation and test shares, such as 75,0,25")
    return shares if len(shares) == 3 else [shares[0], 0.0, shares[1]]


def split_of(label: str, shares: Shares) -> int:
    """By a hash that needs no seed, so that a word lands in the same split in every dataset."""
    train, validation, test = shares
    if not (validation or test):
        return 0
    digest = blake2b(split_key(label).encode(), digest_size=6).digest()
    place = int.from_bytes(digest) / 2**48 * (train + validation + test)
    return 0 if place < train else 1 if place < train + validation else 2


def split_sizes(count: int, shares: Shares) -> tuple[int, int, int]:
    """Exact row counts. None of them falls when `count` rises, so a dataset can be extended."""
    train, validation, test = (Fraction(str(share)) for share in shares)
    held_out = count * (validation + test) // (train + validation + test)
    tested = held_out * test // (validation + test) if held_out else 0
    return count - held_out, held_out - tested, tested
