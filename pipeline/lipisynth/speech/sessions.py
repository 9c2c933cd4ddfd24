"""onnxruntime, set up to give the same bytes whatever the number of workers."""

from pathlib import Path
from typing import TypeAlias

import onnxruntime

from lipisynth.errors import InputError
from lipisynth.speech.engines import Device

Session: TypeAlias = onnxruntime.InferenceSession
RUNTIME = getattr(onnxruntime, "package_name", "onnxruntime")  # or onnxruntime-gpu
_CUDA = "CUDAExecutionProvider"
_NO_CUDA = "onnxruntime cannot use CUDA here: install onnxruntime-gpu in its place, or use --device cpu"


def check_device(device: Device) -> None:
    if device == "cuda" and _CUDA not in onnxruntime.get_available_providers():
        raise InputError(_NO_CUDA)


def open_session(model: bytes | Path, device: Device) -> Session:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it is kept for each shape, and few shapes come twice
    options.log_severity_level = 4  # failures arrive as exceptions
    providers = [(_CUDA, {"cudnn_conv_algo_search": "HEURISTIC"})] if device == "cuda" else []
    session = Session(model, options, [*providers, "CPUExecutionProvider"])
    if device == "cuda" and _CUDA not in session.get_providers():  # it falls back to the CPU by itself
        raise InputError(_NO_CUDA)
    return session
