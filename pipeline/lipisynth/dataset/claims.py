"""Whether a run may write to a place. Looking changes nothing there."""

from contextlib import suppress

from lipisynth.dataset.manifest import CLAIM, Claim, Manifest
from lipisynth.dataset.store import BOOKS, Store
from lipisynth.errors import InputError

# What file managers, file systems and git leave in a folder that its owner calls empty.
_CLUTTER = {BOOKS, ".DS_Store", "Thumbs.db", "desktop.ini", "lost+found", ".gitkeep", ".gitignore", ".keep"}


def read_claim(store: Store) -> Claim | None:
    with suppress(ValueError):
        return Claim.model_validate_json(store.read(CLAIM) or b"")
    return None


def holder(store: Store, manifest: Manifest | None) -> Claim | None:
    """The run that a place belongs to, or None if it is empty. Anyone else's files are refused."""
    if store.is_file():
        raise InputError(f"{store.location} is a file: name a new folder for --out")
    entries = sorted(store.sizes().keys() - _CLUTTER)  # first, since a twin run claims before it writes
    claim = read_claim(store) or (manifest.claim if manifest else None)  # a copy may lack hidden files
    if claim is None and entries:
        raise InputError(
            f"{store.location} holds something else ({', '.join(entries[:3])}), and we never write among "
            "other people's files: name a new or empty folder for --out"
        )
    return claim


def objection(held: Claim, new: Claim) -> str | None:
    """Why the new run cannot carry on from the one that holds the place."""
    if held.plan != new.plan:
        return f"holds a different run ({held.differences(new)})"
    if any(size > new.sizes.get(split, 0) for split, size in held.sizes.items()):
        was, now = sum(held.sizes.values()), sum(new.sizes.values())
        return f"holds a run of {was:,} samples, and a count of {now:,} would discard some"
    return None


def refusal(store: Store, objection: str) -> InputError:
    return InputError(f"{store.location} {objection}. Name another --out, or replace it with --overwrite.")
