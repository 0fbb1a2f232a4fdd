"""Five outputs on one small CNN that counts the dots in generated images."""

import numpy as np
import torch
from coral_pytorch.dataset import corn_label_from_logits, levels_from_labelbatch
from coral_pytorch.layers import CoralLayer
from coral_pytorch.losses import coral_loss, corn_loss
from torch import nn
from torch.nn import functional

from house_price_ord import class_to_target, output_to_class
from models import OrdinalHead, ordinal_loss, ordinal_ranks

from .measure import print_table

K, SIDE, WIDTH, EPOCHS, SEEDS = 10, 20, 32, 20, 5
ROWS, TEST_ROWS = 2000, 2000

# The last layer, its loss, and its decoder.
HEADS = {
    "OrdinalHead": (lambda: OrdinalHead(WIDTH, K), ordinal_loss, ordinal_ranks),
    "CORN": (
        lambda: nn.Linear(WIDTH, K - 1),
        lambda z, y: corn_loss(z, y, K),
        corn_label_from_logits,
    ),
    "CORAL": (
        lambda: CoralLayer(WIDTH, K),
        lambda z, y: coral_loss(z, levels_from_labelbatch(y, K)),
        ordinal_ranks,
    ),
    "Softmax": (lambda: nn.Linear(WIDTH, K), functional.cross_entropy, lambda z: z.argmax(dim=1)),
    "Midpoint": (
        lambda: nn.Linear(WIDTH, 1),
        lambda z, y: functional.mse_loss(z[:, 0].sigmoid(), class_to_target(y, K)),
        lambda z: output_to_class(z[:, 0].sigmoid(), K),
    ),
}


def dots(rows):
    """Return noisy images of 0 to K-1 blurred dots, which vary in brightness and may overlap."""
    counts = torch.randint(K, (rows,))
    centres = 1 + (SIDE - 3) * torch.rand(2, rows, K - 1, 1)
    down, across = torch.exp(-((torch.arange(SIDE) - centres) ** 2) / 1.5)
    brightness = (0.6 + 0.8 * torch.rand(rows, K - 1)) * (torch.arange(K - 1) < counts[:, None])
    images = torch.einsum("rd,rdy,rdx->ryx", brightness, down, across)
    return (images + 0.15 * torch.randn_like(images)).unsqueeze(1), counts


def trial(head, loss, decode, seed):
    torch.manual_seed(seed)
    (images, counts), (new, truth) = dots(ROWS), dots(TEST_ROWS)
    model = nn.Sequential(
        *(nn.Conv2d(1, 8, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Conv2d(8, 16, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Flatten(), nn.Linear(16 * (SIDE // 4) ** 2, WIDTH), nn.ReLU(), head()),
    )
    optimizer = torch.optim.Adam(model.parameters(), lr=0.003)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, EPOCHS)
    for _ in range(EPOCHS):
        for batch in torch.randperm(ROWS).split(50):
            optimizer.zero_grad()
            loss(model(images[batch]), counts[batch]).backward()
            optimizer.step()
        schedule.step()
    with torch.no_grad():
        miss = (decode(model(new)) - truth).abs().numpy()
    return miss.mean(), np.mean(miss == 0)


def run():
    rows = []
    for name, parts in HEADS.items():
        figures = np.array([trial(*parts, seed) for seed in range(SEEDS)]).T
        rows.append([name, *(f"{f.mean():.3f} +- {f.std(ddof=1):.3f}" for f in figures)])
    print_table(f"Counting dots, {SEEDS} seeds", ["Output", "Mean error", "Accuracy"], rows)
