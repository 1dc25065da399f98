"""Trains one task's networks: `python train.py draw|align|recognise FIELDS RUNS --minutes M`.

The learning rate follows the clock, so a run fits its budget on any machine. Running the same
command again resumes from `RUNS/<task>.pt`; a larger `--minutes` trains on.
"""

from __future__ import annotations

import argparse
import copy
import time
from pathlib import Path

import onnx
import torch

from corpus import Corpus
from muon import Optimizer
from tasks import TASKS, T, Task

WARM_UP = 100  # steps
COOL_DOWN = 0.5  # the share of the run over which the rate falls to nothing
AVERAGING = 0.995
SAVE_EVERY = 240  # seconds


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("fields", type=Path, help="the folder that the `fields` example wrote")
    parser.add_argument("runs", type=Path, help="the folder of checkpoints")
    parser.add_argument("--minutes", type=float, required=True, help="the whole run, over all calls")
    parser.add_argument("--stop-after", type=float, default=float("inf"), help="minutes for this call")
    parser.add_argument("--start-from", type=Path, help="a folder of exported models to train further")
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--batch", type=int, help="default: 64 on the CPU, 512 on CUDA")
    parser.add_argument("--rate", type=float, default=2e-3)
    parser.add_argument("--threads", type=int, default=1)
    return parser.parse_args()


def start_from(task: T, models: Path) -> T:
    """Takes the weights of each of the task's networks from its exported file."""
    for name, net in task.named_children():
        weights = onnx.load(models / f"{name}.onnx").graph.initializer
        net.load_state_dict({w.name: torch.tensor(onnx.numpy_helper.to_array(w)) for w in weights})
    return task


@torch.no_grad()
def validate(task: Task, corpus: Corpus) -> list[float]:
    """The loss and overlap of the same batches each time."""
    with torch.random.fork_rng():
        torch.manual_seed(0)
        return torch.stack([torch.stack(task.loss(corpus, 64)) for _ in range(6)]).mean(0).tolist()


def main() -> None:
    options = arguments()
    called = time.monotonic()
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    device = torch.device(options.device)
    batch = options.batch or (64 if device.type == "cpu" else 512)
    corpus, held_out = (Corpus(options.fields, device, validation) for validation in (False, True))
    task = TASKS[options.task]().to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    if options.start_from:
        start_from(task, options.start_from)
    average, optimizer = copy.deepcopy(task).eval(), Optimizer(task)
    checkpoint, steps, spent = options.runs / f"{options.task}.pt", 0, 0.0
    options.runs.mkdir(parents=True, exist_ok=True)
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location=device)
        task.load_state_dict(state["weights"])
        average.load_state_dict(state["average"])
        optimizer.load_state_dict(state["optimizer"])
        steps, spent = state["steps"], state["seconds"]
    torch.manual_seed(steps)
    print(f"{sum(p.numel() for p in task.parameters()):,} parameters, from step {steps}", flush=True)
    saved = time.monotonic()
    began, budget, done = saved - spent, 60 * options.minutes, spent >= 60 * options.minutes
    while not done:
        steps += 1
        task.zero_grad()
        task.loss(corpus, batch)[0].backward()
        torch.nn.utils.clip_grad_norm_(task.parameters(), 1)
        optimizer.step(options.rate * min(1, steps / WARM_UP, (1 - spent / budget) / COOL_DOWN))
        for slow, fast in zip(average.state_dict().values(), task.state_dict().values(), strict=True):
            if slow.is_floating_point():
                slow.lerp_(fast, max(1 - AVERAGING, 10 / (steps + 9)))
        now = time.monotonic()
        spent = now - began
        done = spent >= budget or now - called >= 60 * options.stop_after
        if done or now - saved >= SAVE_EVERY:
            parts = {"weights": task, "average": average, "optimizer": optimizer}
            state = {name: part.state_dict() for name, part in parts.items()} | {"steps": steps, "seconds": spent}
            torch.save(state, partial := checkpoint.with_suffix(".partial"))
            partial.replace(checkpoint)
            loss, overlap = validate(average, held_out)
            print(f"{spent / 60:.1f} min, step {steps}: held-out loss {loss:.5f}, overlap {overlap:.4f}", flush=True)
            saved = now


if __name__ == "__main__":
    main()
