import pickle
from collections import Counter

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import lipisynth
from lipisynth import InputError
from lipisynth_trainer import Batches, InputShape
from lipisynth_trainer.loaders.order import Order, apportion

SHARDS = (700, 256, 3, 341)
EVERY_ROW = sorted(f"a{n}" for n in range(sum(SHARDS)))


@pytest.fixture(scope="module")
def uneven(numbered):
    return numbered(*SHARDS)


def ids(batches):
    return [name for batch in batches for name in batch.ids]


@given(st.integers(8, 5000), st.integers(2, 40), st.integers(1, 4), st.integers(0, 3))
def test_the_pools_of_all_ranks_tile_an_epoch(rows, batch_size, ranks, epoch):
    places = Counter()
    for rank in range(ranks):
        order = Order(rows, batch_size, rank, ranks)
        places.update(map(order.find, range(epoch * order.steps, (epoch + 1) * order.steps)))
    pools = {pool for pool, _ in places}
    assert places == Counter((pool, place) for pool in pools for place in range(pool.batches))
    covered = sorted(row for pool in pools for row in range(pool.start, pool.stop))
    assert covered == list(range(epoch * rows, (epoch + 1) * rows))
    assert all(pool.batches <= pool.stop - pool.start <= pool.batches * batch_size for pool in pools)


@given(st.integers(0, 10**12), st.lists(st.floats(0.001, 1000), min_size=1, max_size=5))
def test_shares_add_up_and_never_fall(rows, weights):
    now, later = apportion(rows, weights), apportion(rows + 1, weights)
    assert sum(now) == rows
    assert all(a <= b for a, b in zip(now, later, strict=True))
    assert now == pytest.approx([rows * weight / sum(weights) for weight in weights], abs=len(weights))


def test_each_row_comes_once_an_epoch_with_its_own_picture(uneven):
    batches = Batches(uneven, 16)
    first, second = list(batches.epoch(0)), ids(batches.epoch(1))
    assert sorted(ids(first)) == sorted(second) == EVERY_ROW
    assert ids(first) != second
    assert ids(first) == ids(batches) != ids(Batches(uneven, 16, seed=1))
    for batch in first:
        assert batch.images.dtype == torch.uint8
        assert batch.images[:, 0, 5, 5].tolist() == [int(name[1:]) % 256 for name in batch.ids]


@pytest.mark.filterwarnings("ignore:This DataLoader will create")
@pytest.mark.parametrize("workers", [2, 3])
def test_workers_and_resuming_change_nothing(uneven, workers):
    whole = list(Batches(uneven, 8).epoch(1))
    assert ids(Batches(uneven, 8).epoch(1, start=37, workers=workers)) == ids(whole[37:])


def test_ranks_have_equally_many_batches_and_share_no_row(uneven):
    ranks = [list(Batches(uneven, 7, rank=rank, ranks=3)) for rank in range(3)]
    assert len({len(batches) for batches in ranks}) == 1
    assert sorted(name for batches in ranks for name in ids(batches)) == EVERY_ROW


def test_datasets_mix_by_size_or_by_weight(uneven, numbered):
    small = numbered(100, name="b")
    assert len(set(ids(Batches([uneven, small], 16)))) == 1400
    mixed = Counter(ids(Batches([uneven, small], 16, weights=[1, 1])))
    assert {count for name, count in mixed.items() if name[0] == "b"} == {7}
    assert sum(name[0] == "a" for name in mixed) == 700


def test_a_batch_has_pictures_of_like_width(uneven):
    for batch in Batches(uneven, 16):
        natural = torch.tensor([max(32, 2 * (16 + int(name[1:]) * 37 % 90)) for name in batch.ids])
        assert ((batch.images.shape[3] / natural).log().abs() < 0.5).all()
    assert Batches(uneven, 10, shape=InputShape(height=48, width=160, colour=True))[0].images.shape == (
        10,
        3,
        48,
        160,
    )


def test_a_recipe_is_rendered_without_end_and_as_it_would_be_stored(tmp_path):
    recipe = lipisynth.ImageRecipe(lang="ta", count=150, splits=(1, 0, 0))
    batches = Batches(recipe, 2)
    stored = list(
        lipisynth.generate_images(recipe, out=tmp_path / "tamil").rows(columns=["id", "image", "text"])
    )
    assert batches.sources[0].rows(0, 150, ["id", "image", "text"]).to_pylist() == stored
    assert set("".join(row["text"] for row in stored)) <= batches.sources[0].characters()
    late = batches[10**9]
    assert not set(late.ids) & set(batches[10**9 + len(batches)].ids)
    assert torch.equal(pickle.loads(pickle.dumps(batches))[10**9 + 1].images, batches[10**9 + 1].images)


def test_bad_input_is_named(uneven, speech, crops):
    for arguments, options, message in [
        ([crops], {}, "lipisynth import"),
        ([speech], {}, "holds speech"),
        ([uneven], {"split": "test"}, "no test split"),
        ([uneven], {"weights": [1, 2]}, "weights"),
        ([uneven, 1], {"rank": 0, "ranks": 3}, "fewer ranks"),
    ]:
        with pytest.raises(InputError, match=message):
            Batches(*arguments, **options)
