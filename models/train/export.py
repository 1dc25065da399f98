"""Writes the checkpoints as ONNX: `python export.py RUNS MODELS [--recorded FILE]`.

Only the networks that `RUNS` has a checkpoint for are written. `--recorded` also writes what
PyTorch computes for fixed inputs, which the product's tests compare both of its engines with.
"""

from __future__ import annotations

import argparse
import json
import warnings
from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor, nn

from nets import FLOW, KIN, REFERENCES, SIDE, STYLE
from tasks import Align, Draw, load

OPSET = 17
RECORDED = 64  # evenly spaced numbers kept of each output


def wave(*shape: int, period: int) -> Tensor:
    """A batch of one sawtooth, which the tests can build too."""
    return (torch.arange(torch.Size(shape).numel()) % period / period * 2 - 1).reshape(1, *shape)


def networks(runs: Path) -> Iterator[tuple[str, nn.Module, dict[str, Tensor]]]:
    """Each trained network with its name and its inputs."""
    image, style = wave(1, SIDE, SIDE, period=29), wave(STYLE, period=7)
    classes = torch.tensor([6], dtype=torch.int32)
    other = wave(1, SIDE, SIDE, period=31)
    if (checkpoint := runs / "draw.pt").exists():
        task = load(Draw(), checkpoint)
        yield "encoder", task.encoder, {"letters": wave(len(REFERENCES) + 1, SIDE, SIDE, period=29)}
        yield "decoder", task.decoder, {"class": classes, "style": style}
        inputs = {"x": image, "sigma": torch.tensor([1.5]), "class": classes, "source": other}
        yield "denoiser", task.denoiser, inputs | {"kin": wave(2 * KIN, SIDE, SIDE, period=23), "style": style}
    if (checkpoint := runs / "align.pt").exists():
        inputs = {"a": image, "b": other, "flow": wave(2, FLOW, FLOW, period=11)}
        yield "aligner", load(Align(), checkpoint).aligner, inputs


def export(net: nn.Module, inputs: dict[str, Tensor], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    warnings.simplefilter("ignore")  # about the tracing exporter, which needs nothing beyond onnx
    torch.onnx.export(
        net,
        tuple(inputs.values()),
        path,
        input_names=list(inputs),
        output_names=["output"],
        dynamic_axes={key: {0: "batch"} for key in [*inputs, "output"]},
        opset_version=OPSET,
        do_constant_folding=False,  # keeps the weights' names, so that training can start from the file
        dynamo=False,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path)
    parser.add_argument("models", type=Path)
    parser.add_argument("--recorded", type=Path)
    options = parser.parse_args()
    recorded = json.loads(options.recorded.read_text()) if options.recorded and options.recorded.exists() else {}
    for name, net, inputs in networks(options.runs):
        export(net, inputs, options.models / f"{name}.onnx")
        output = net(*inputs.values()).flatten()
        # An odd stride visits every column.
        recorded[name] = [round(value, 5) for value in output[:: len(output) // RECORDED + 1].tolist()]
    if options.recorded:
        options.recorded.write_text(json.dumps(recorded) + "\n")


if __name__ == "__main__":
    main()
