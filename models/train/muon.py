"""Muon (Jordan et al., 2024): momentum whose update is orthogonalised. It suits short runs of small networks."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor, nn

from nets import has_bfloat16


class Optimizer:
    """Muon for the hidden layers' weights and AdamW for the rest, at one learning rate."""

    DECAY = 0.02
    MOMENTUM = 0.95
    LARGEST = 150_000  # orthogonalising more weights than this costs more than a batch does

    def __init__(self, net: nn.Module) -> None:
        layers = [m.weight for m in net.modules() if isinstance(m, nn.Conv2d | nn.Linear)]
        self.hidden = [w for w in layers if min(w.shape[:2]) >= 16 and w.numel() <= self.LARGEST]
        self.velocities = [torch.zeros_like(w) for w in self.hidden]
        rest = [p for p in net.parameters() if all(p is not w for w in self.hidden)]
        self.adam = torch.optim.AdamW(rest, betas=(0.9, 0.99), weight_decay=0, fused=True)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        self.adam.param_groups[0]["lr"] = rate
        self.adam.step()
        for weight, velocity in zip(self.hidden, self.velocities, strict=True):
            assert weight.grad is not None
            velocity.lerp_(weight.grad, 1 - self.MOMENTUM)
            update = orthogonalised(weight.grad.lerp(velocity, self.MOMENTUM).flatten(1))
            # This scale gives the update the size that AdamW's has, so both can share a rate.
            scale = 0.2 * max(update.shape) ** 0.5
            weight.mul_(1 - rate * self.DECAY).sub_(update.reshape(weight.shape), alpha=rate * scale)

    def state_dict(self) -> dict[str, Any]:
        return {"adam": self.adam.state_dict(), "velocities": self.velocities}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.adam.load_state_dict(state["adam"])
        self.velocities = state["velocities"]


def orthogonalised(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps that bring every singular value near to one."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    x = (matrix / (matrix.norm() + 1e-9)).to(torch.bfloat16 if has_bfloat16(matrix) else torch.float32)
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x
