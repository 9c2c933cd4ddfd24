"""What reading and writing LMDB share: the optional package, and the keys that trainers agree on."""

from typing import Any

from lipisynth.errors import InputError

COUNT_KEY, IMAGE_KEY, LABEL_KEY = b"num-samples", b"image-%09d", b"label-%09d"  # numbered from 1


def lmdb_package() -> Any:
    try:
        import lmdb
    except ImportError:
        raise InputError("LMDB needs the lmdb package: install lipisynth's `lmdb` extra") from None
    return lmdb
