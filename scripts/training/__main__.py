"""Retrains the shape classifier on synthetic curves. Run it as scripts/train."""

# PyTorch 1.13's stubs leave out torch.jit and some methods of tensors.
# mypy: disable-error-code="attr-defined, no-untyped-call"

import argparse
import io
import math
import zipfile
from pathlib import Path

import numpy as np
import torch
from dataset import make_dataset
from families import FAMILIES
from labels import SHAPES
from network import Classifier, make_layers
from torch import Tensor, nn

BATCH = 128
HELD_OUT = 20_000


def fit(layers: nn.Sequential, features: Tensor, classes: Tensor, epochs: int) -> None:
    optimiser = torch.optim.AdamW(layers.parameters(), weight_decay=0.05)
    batches = math.ceil(len(classes) / BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=epochs * batches, pct_start=0.15)
    for epoch in range(epochs):
        total = 0.0
        for batch in torch.randperm(len(classes)).split(BATCH):
            loss = nn.functional.cross_entropy(layers(features[batch]), classes[batch])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total / batches:.4f}", flush=True)
    layers.eval()


def print_confusion(layers: nn.Sequential, features: Tensor, classes: Tensor) -> None:
    with torch.no_grad():
        answers = torch.cat([layers(batch).argmax(1) for batch in features.split(BATCH)])
    print(f"held-out accuracy {(answers == classes).float().mean():.2%}; rows are labels, columns answers")
    for index, shape in enumerate(SHAPES):
        counts = answers[classes == index].bincount(minlength=len(SHAPES))
        print(f"{shape:18}", *(f"{count:6}" for count in counts.tolist()))


def save(layers: nn.Sequential, file: Path) -> None:
    module = torch.jit.script(Classifier(layers, SHAPES).eval())
    saved = io.BytesIO()
    torch.jit.save(torch.jit.freeze(module, preserved_attrs=["shapes"]), saved)
    # Debugging records hold the paths of this checkout, so the bytes would depend on where it lies.
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(file, "w") as target:
        for name in source.namelist():
            if not name.endswith(".debug_pkl"):
                target.writestr(zipfile.ZipInfo(name), source.read(name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--curves", type=int, default=140_000, help="size of the training set")
    parser.add_argument("--epochs", type=int, default=7)
    parser.add_argument("-o", "--output", type=Path, default=Path(__file__).parents[2] / "models" / "classifier.pt")
    options = parser.parse_args()

    torch.set_num_threads(1)  # Sums in a fixed order, so that a seed gives the same weights.
    torch.set_flush_denormal(True)
    torch.manual_seed(options.seed)
    training, held_out = (np.random.default_rng([options.seed, purpose]) for purpose in range(2))
    print(f"drawing {options.curves} curves from {len(FAMILIES)} families", flush=True)
    layers = make_layers(len(SHAPES))
    fit(layers, *make_dataset(training, options.curves), options.epochs)
    save(layers, options.output)
    print_confusion(layers, *make_dataset(held_out, HELD_OUT))


if __name__ == "__main__":
    main()
