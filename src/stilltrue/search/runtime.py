"""Runs an ONNX model: on onnxruntime, or on numpy where there is no build of that."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

_OLDEST_COMPLETE_OPSET = 19  # onnx has no evaluator for the earlier quantised operators


class Session(NamedTuple):
    inputs: list[str]
    engine: Any

    def first_output(self, given: dict[str, Any]) -> Any:
        return self.engine.run(None, {name: given[name] for name in self.inputs})[0]


def is_installed() -> bool:
    """Tell whether a model can run here. On Alpine, neither runtime has a wheel."""
    return any(map(find_spec, ("onnxruntime", "onnx")))


def require() -> None:
    """Raise unless a model can run here."""
    if not is_installed():
        raise ModuleNotFoundError("neither onnxruntime nor onnx is installed to run it")


def open_session(weights: Path) -> Session:
    return on_onnxruntime(weights) if find_spec("onnxruntime") else on_numpy(weights)


def on_onnxruntime(weights: Path) -> Session:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, on import
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = 1  # one short text is quickest so, and agents share cores
    engine = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
    return Session([each.name for each in engine.get_inputs()], engine)


def on_numpy(weights: Path) -> Session:
    import onnx
    from onnx.reference import ReferenceEvaluator
    from onnx.reference.op_run import OpRun
    from onnx.version_converter import convert_version

    class MatMulInteger(OpRun):
        """In floats, which numpy multiplies many times faster than integers."""

        def _run(self, left: Any, right: Any, left_zero: Any = 0, right_zero: Any = 0) -> Any:
            product = (left.astype(np.float32) - left_zero) @ (
                right.astype(np.float32) - right_zero
            )
            return (product.astype(np.int32),)

    model = onnx.load(weights)
    opset = next(each.version for each in model.opset_import if not each.domain)
    model = convert_version(model, max(opset, _OLDEST_COMPLETE_OPSET))
    engine = ReferenceEvaluator(model, new_ops=[MatMulInteger])
    return Session(engine.input_names, engine)
