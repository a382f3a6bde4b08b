"""The network and its preprocessing, as they are saved in TorchScript."""

# PyTorch 1.13's stubs leave tensor operators untyped.
# mypy: disable-error-code=no-any-return

import torch
from torch import Tensor, nn


def normalise(curves: Tensor) -> Tensor:
    """Float64 curves as float32 ones that start at 0, have a range of 1 and go furthest upward; flat ones as 0."""
    size = curves.abs().amax(1, keepdim=True).clamp_min(1e-300)
    scaled = curves / size
    moved = (scaled - scaled[:, :1]).float()
    low, high = moved.amin(1, keepdim=True), moved.amax(1, keepdim=True)
    extent = high - low
    # Movement in the last digits alone is rounding error.
    return moved * (extent > 1e-13) / torch.copysign(extent.clamp_min(1e-13), high + low)


def split(curves: Tensor, bins: int) -> Tensor:
    """[curve, point within a bin, bin]. Every point is in some bin, and neighbouring bins share their edge."""
    steps = curves.size(1) - 1
    if steps < bins:
        steps *= (bins + steps - 1) // steps  # A whole factor keeps the given points.
        curves = nn.functional.interpolate(curves.unsqueeze(1), [steps + 1], mode="linear", align_corners=True)[:, 0]
    width = (steps + bins - 1) // bins
    places = torch.arange(width + 1).unsqueeze(1) + torch.arange(0, bins * width, width)
    index = torch.div(places * steps, bins * width, rounding_mode="trunc")
    return curves.gather(1, index.view(1, -1).expand(curves.size(0), -1)).view(-1, width + 1, bins)


def describe(curves: Tensor) -> Tensor:
    """[curve, 8 channels, 100 bins] for curves of any length. Extremes and summed differences keep narrow spikes."""
    points = split(normalise(curves), 100)
    high, low, end = points.amax(1), points.amin(1), points[:, -1]
    differences = points[:, 1:] - points[:, :-1]
    rise, fall = differences.relu().sum(1), differences.neg().relu().sum(1)
    below_peak, above_trough = high.cummax(1)[0] - end, end - low.cummin(1)[0]
    from_final = (end - end[:, -1:]).abs()
    retraced = torch.minimum(rise.cumsum(1), fall.cumsum(1))
    # Squashed, so that a few per cent of the range stand out and hundreds of periods stay in bounds.
    sizes = torch.stack([rise, fall, below_peak, above_trough, from_final, retraced.div(8)], 1).sqrt().clamp_max(2.0)
    return torch.cat([high.unsqueeze(1), low.unsqueeze(1), sizes], 1)


def make_layers(classes: int) -> nn.Sequential:
    """Batch normalisation only speeds training: freezing folds it into the convolutions."""
    return nn.Sequential(
        nn.Conv1d(8, 24, 5, padding=2),
        nn.BatchNorm1d(24),
        nn.MaxPool1d(4),
        nn.ReLU(),
        nn.Conv1d(24, 48, 5, padding=2),
        nn.BatchNorm1d(48),
        nn.MaxPool1d(5),
        nn.ReLU(),
        nn.Flatten(),
        nn.Linear(48 * 5, 128),
        nn.ReLU(),
        nn.Linear(128, classes),
    )


class Classifier(nn.Module):
    """The contract of `--classifier FILE`: `shapes`, and `forward` from float64 curves to probabilities."""

    def __init__(self, layers: nn.Sequential, shapes: list[str]) -> None:
        super().__init__()
        self.layers = layers
        self.shapes = shapes

    def forward(self, curves: Tensor) -> Tensor:
        return torch.softmax(self.layers(describe(curves)), 1)
