"""Small changes that make a stored picture new in each epoch. The generator has made the large ones."""

import torch
from torch import Tensor, nn

# How far each entry of the affine matrix may move; those of the first row are in heights.
REACH = ((0.08, 0.2, 0.08), (0.1, 0.1, 0.08))
GAMMA = 0.5  # its logarithm, either way
FAR_SHARE, FAR = 0.2, (1.6, 3.2)  # how many pictures are shrunk and enlarged again, and by how much


def augmented(images: Tensor) -> Tensor:
    """Half are moved a little, half are inverted, some lose detail, and all get a new gamma."""
    batch, _, height, width = images.shape
    levels, device = images.float() / 255, images.device
    reach = torch.tensor(REACH, device=device) * torch.tensor([[height / width], [1]], device=device)
    matrices = torch.eye(2, 3, device=device) + reach * (2 * torch.rand(batch, 2, 3, device=device) - 1)
    moved, inverted, gamma = torch.rand(3, batch, 1, 1, 1, device=device)
    grid = nn.functional.affine_grid(matrices, list(images.shape), align_corners=False)
    warped = nn.functional.grid_sample(levels, grid, padding_mode="border", align_corners=False)
    levels = torch.where(moved < 0.5, warped, levels)
    levels = torch.where(inverted < 0.5, 1 - levels, levels)
    if count := int(FAR_SHARE * batch):
        far, distance = torch.randperm(batch)[:count], float(torch.empty(()).uniform_(*FAR))
        size = round(height / distance), round(width / distance)
        small = nn.functional.interpolate(levels[far], size, mode="bilinear", antialias=True)
        levels[far] = nn.functional.interpolate(small, (height, width), mode="bilinear")
    return 255 * levels.clamp(1e-3, 1) ** (GAMMA * (2 * gamma - 1)).exp()
