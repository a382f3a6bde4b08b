"""Writes the small TorchScript files beside it, which keep or break the contract of `--classifier`."""

from pathlib import Path

import torch

RISES = "(curves[:, -1:] > curves[:, :1]).float()"
ANSWER = f"torch.cat([{RISES}, 1 - {RISES}], 1)"

NETWORKS = {
    "up-or-down": (["up", "down"], "curves", ANSWER),
    "no-shapes": (None, "curves", ANSWER),
    "repeated-shape": (["up", "up"], "curves", ANSWER),
    "missing-column": (["up", "down", "flat"], "curves", ANSWER),
    "scores": (["up", "down"], "curves", f"5 * {ANSWER}"),
    "not-a-number": (["up", "down"], "curves", f"{ANSWER} / 0"),
    "two-inputs": (["up", "down"], "curves, times", ANSWER),
    "fixed-length": (["up", "down"], "curves", "curves.view(-1, 200)"),
}

for name, (shapes, arguments, result) in NETWORKS.items():
    module = type("Network", (torch.nn.Module,), {})()  # A class for each, since TorchScript keeps methods by class.
    if shapes:
        module.shapes = shapes
    scripted = torch.jit.script(module)
    scripted.define(f"def forward(self, {arguments}):\n    return {result}\n")
    scripted.save(str(Path(__file__).with_name(f"{name}.pt")))
