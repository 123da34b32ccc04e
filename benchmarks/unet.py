"""The peer for texture models: a small mobile U-Net, in onnxruntime and in TensorFlow.js.

Only its time is measured, so its weights are random. Batch norms are folded into the convolutions,
as an exporter leaves them. Its input is resident as floats, and it stops at full-size scores,
without the argmax that fernc's frame includes.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
import onnx
import onnxruntime

from fernc.cpu.kernels import thread_count
from fernc_runtime.manifest import Size
from fernc_runtime.playback import median_ms


class Layer(NamedTuple):
    """A depthwise layer has no activation, since a pointwise one always follows it."""

    inputs: int
    outputs: int
    side: int = 1
    stride: int = 1
    depthwise: bool = False
    relu: bool = True


def _separable(inputs: int, outputs: int, stride: int = 1) -> list[Layer]:
    return [Layer(inputs, inputs, 3, stride, depthwise=True, relu=False), Layer(inputs, outputs)]


# The deep part is enlarged and added to the shallow one, and the head's scores are enlarged again.
SHALLOW = [Layer(3, 16, 3, 2), *_separable(16, 32, 2), *_separable(32, 32)]
DEEP = [
    layer
    for shape in ((32, 48, 2), (48, 48), (48, 64, 2), (64, 64), (64, 32))
    for layer in _separable(*shape)
]
HEAD = [*_separable(32, 32), Layer(32, 2, relu=False)]
# As unet.js takes them.
PARTS = [[layer._asdict() for layer in part] for part in (SHALLOW, DEEP, HEAD)]


def onnxruntime_ms(size: Size, seconds: float = 0.5) -> float:
    """With one thread or with all, whichever is faster."""
    model, times = _graph(size).SerializeToString(), []
    image = np.random.default_rng(0).normal(size=(1, 3, *size[::-1])).astype(np.float32)
    for threads in {1, thread_count()}:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        session = onnxruntime.InferenceSession(model, options)
        times.append(median_ms(partial(session.run, None, {"image": image}), seconds))
    return min(times)


def _graph(size: Size) -> onnx.ModelProto:
    random, nodes, constants = np.random.default_rng(0), [], []

    def constant(values: np.ndarray) -> str:
        constants.append(onnx.numpy_helper.from_array(values, f"constant{len(constants)}"))
        return constants[-1].name

    def node(kind: str, *inputs: str, **attributes: object) -> str:
        nodes.append(onnx.helper.make_node(kind, inputs, [f"value{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    def through(layers: list[Layer], value: str) -> str:
        for inputs, outputs, side, stride, depthwise, relu in layers:
            groups = inputs if depthwise else 1
            shapes = (outputs, inputs // groups, side, side), (outputs,)
            weights = (constant(random.normal(0, 0.2, s).astype(np.float32)) for s in shapes)
            padding = [side // 2] * 4
            value = node("Conv", value, *weights, strides=[stride] * 2, pads=padding, group=groups)
            value = node("Relu", value) if relu else value
        return value

    def enlarged(value: str, channels: int, stride: int) -> str:
        shape = [1, channels, *(-(-side // stride) for side in size[::-1])]
        return node("Resize", value, "", "", constant(np.array(shape)), mode="linear")

    shallow = through(SHALLOW, "image")
    mixed = node("Add", shallow, enlarged(through(DEEP, shallow), 32, 4))
    scores = enlarged(through(HEAD, mixed), 2, 1)
    ends = (
        [onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, (1, n, *size[::-1]))]
        for name, n in (("image", 3), (scores, 2))
    )
    graph = onnx.helper.make_graph(nodes, "unet", *ends, constants)
    return onnx.helper.make_model_gen_version(
        graph, opset_imports=[onnx.OperatorSetIdProto(version=18)]
    )
