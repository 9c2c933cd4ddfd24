"""`export_onnx`: the recogniser alone, for any ONNX runtime."""

import io
import warnings
from pathlib import Path

import onnx
import torch

from lipisynth.assets.cache import write_result
from lipisynth.dataset.reader import Location
from lipisynth.errors import InputError
from lipisynth_trainer.checkpoints import Checkpoint

OPSET = 18


def export_onnx(run: Location, out: Location | None = None) -> Path:
    """`images`, uint8 [batch, channels, height, width], give `ids` [batch, steps].

    Id n is character n of the metadata's `charset`, counted from 1. Id 0 is to be left out.
    """
    checkpoint = Checkpoint.open(run)
    path = checkpoint.path.with_name("model.onnx") if out is None else Path(out).expanduser()
    if path.suffix.lower() != ".onnx" or path.is_dir() or "://" in str(out):
        raise InputError(f"--out {out} must be a local file that ends in .onnx")
    model = checkpoint.recogniser()
    shape, graph = model.shape, io.BytesIO()
    example = torch.zeros(2, shape.channels, shape.height, shape.width or 4 * shape.height, dtype=torch.uint8)
    axes = {"images": {0: "batch"} | ({} if shape.width else {3: "width"}), "ids": {0: "batch", 1: "steps"}}
    with warnings.catch_warnings(action="ignore"):  # of shapes that are fixed on purpose
        torch.onnx.export(
            model,
            (example,),
            graph,  # type: ignore[arg-type]
            input_names=["images"],
            output_names=["ids"],
            dynamic_axes=axes,
            opset_version=OPSET,
            dynamo=False,  # which needs no further package
        )
    exported = onnx.load_from_string(graph.getvalue())
    onnx.helper.set_model_props(exported, {"charset": model.charset.characters})
    write_result(path, exported.SerializeToString())
    return path
