"""Starting from another run's weights, whatever its characters were."""

import unicodedata
from collections.abc import Collection

from lipisynth.errors import InputError
from lipisynth.text.scripts import script_of
from lipisynth_trainer.models.charset import NOTHING, CharacterEmbedding, CharacterScores, Charset
from lipisynth_trainer.models.recogniser import Recogniser

# From Devanagari to Malayalam the blocks are parallel: KA, for one, lies at the same offset in each.
INDIC, BLOCK = range(0x0900, 0x0D80), 0x80


def scripts(characters: Collection[str]) -> set[str]:
    return set(filter(None, map(script_of, characters)))


def carried_over(source: Charset, characters: Collection[str]) -> set[str]:
    """Fine-tuning on a few words must not cost the model the rest of its script."""
    kept = {None, *scripts(characters)}
    return {character for character in source.characters if script_of(character) in kept}


def transfer(source: Recogniser, model: Recogniser, map_scripts: bool) -> tuple[int, int]:
    """Copy all layers, and the rows of each character that `source` has, or has a counterpart of.

    Returns how many characters are of each of those two kinds.
    """
    shared = {new: source.charset.ids[c] for c, new in model.charset.ids.items() if c in source.charset.ids}
    mapped = {
        new: old
        for character, new in model.charset.ids.items()
        if map_scripts and new not in shared and (old := _counterpart(character, source.charset))
    }
    rows = {NOTHING: NOTHING} | shared | mapped
    by_character = {
        name for name, part in model.named_modules() if isinstance(part, CharacterScores | CharacterEmbedding)
    }
    weights = model.state_dict()
    for name, old in source.state_dict().items():
        if name in weights and name.rpartition(".")[0] in by_character:
            weights[name][list(rows)] = old[list(rows.values())]
        elif name in weights and weights[name].shape == old.shape:
            weights[name].copy_(old)
        elif name.endswith("positions.weight"):  # a row for each step, up to max_length
            weights[name][: len(old)] = old[: len(weights[name])]
        else:
            raise InputError(f"the model of --init differs in {name}: leave out the model's settings")
    return len(shared), len(mapped)


def _counterpart(character: str, charset: Charset) -> int | None:
    """The class at the same offset in another Indic block, if it is a character of the same kind."""
    if ord(character) in INDIC:
        for other in map(chr, INDIC[ord(character) % BLOCK :: BLOCK]):
            if other in charset.ids and unicodedata.category(other)[0] == unicodedata.category(character)[0]:
                return charset.ids[other]
    return None
