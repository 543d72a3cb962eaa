"""The parts of the finding reporter that are solved for, and not trained."""

import math

import numpy as np
import torch
from PIL import Image
from sklearn.linear_model import Ridge
from torch import Tensor

from biodraft.drafting.features import RowFeatures
from biodraft.modeling.tmrgm.modeling_finding_reporter import CELLS, CHEST_AXES, FindingReporter, cells

_SAMPLE = 600  # rows that the projection and the chest check are fitted on
_PATCHES_EACH = 64
_REFUSED_SHARE = 0.002  # of real films
_SYMMETRY_BETWEEN = 0.55  # lateral views average 0.3, and frontal ones 0.8
_LATERAL_WEIGHT = 0.5  # against the frontal view's, in the layout
_ATTENTION_WEIGHT, _BORROWED_WEIGHT = 0.5, 0.2


@torch.no_grad()
def fit_unlabelled(model: FindingReporter, features: RowFeatures, held_out: RowFeatures) -> None:
    """The projection, which view is frontal, and what a chest looks like."""
    patches, layouts, symmetry = _sample(features)
    deviation, mean = torch.std_mean(patches, 0)
    standard = (patches - mean) / deviation
    variances, axes = torch.linalg.eigh(standard.T @ standard / len(standard))
    kept = slice(-model.config.patch_size, None)
    axes = axes[:, kept] / variances[kept].clamp(min=1e-4) ** 0.25  # half whitened, or the faint axes would be ignored
    weight = (axes / (standard @ axes).std()).T / deviation
    model.projection.weight.copy_(weight)
    model.projection.bias.copy_(-weight @ mean)

    model.chest_centre.copy_(layouts.mean(0))
    model.chest_axes.copy_(_principal_axes(layouts, CHEST_AXES))
    strangeness = model.strangeness(_sample(held_out)[1].to(model.device))
    model.config.strangeness_limit = round(float(strangeness.quantile(1 - _REFUSED_SHARE)) * 1.05, 3)

    projected = (layouts.view(len(layouts), CELLS**2, -1) - mean) @ weight.T
    model.view_centres.copy_(_frontal_and_lateral(projected.flatten(1), symmetry))


def _sample(features: RowFeatures) -> tuple[Tensor, Tensor, Tensor]:
    """Some patches of some images, and those images' layouts and symmetry."""
    generator, patches, layouts, symmetry = torch.Generator().manual_seed(0), [], [], []
    for row in torch.randperm(len(features), generator=generator)[:_SAMPLE].tolist():
        views = features[row]
        patches.append(views[:, torch.randperm(views.shape[1], generator=generator)[:_PATCHES_EACH]].flatten(0, 1))
        layouts.append(cells(views))
        symmetry.append(torch.tensor([_symmetry(image) for image in features.images(row)]))
    return torch.cat(patches), torch.cat(layouts), torch.cat(symmetry)


def _principal_axes(rows: Tensor, count: int) -> Tensor:
    axes = torch.linalg.svd(rows - rows.mean(0), full_matrices=False).Vh[:count]
    return torch.nn.functional.pad(axes, (0, 0, 0, count - len(axes)))


def _frontal_and_lateral(layouts: Tensor, symmetry: Tensor) -> Tensor:
    """Films differ most by their view, and frontal ones are the more symmetric. Without both, all count as frontal."""
    along = (layouts - layouts.mean(0)) @ _principal_axes(layouts, 1)[0]
    frontal, lateral = sorted([along > 0, along <= 0], key=lambda group: -float(symmetry[group].mean()))
    if not symmetry[lateral].mean() < _SYMMETRY_BETWEEN < symmetry[frontal].mean():
        return layouts.mean(0).expand(2, -1)
    return torch.stack([layouts[frontal].mean(0), layouts[lateral].mean(0)])


def _symmetry(image: Image.Image) -> float:
    """The correlation of an image with its mirror image."""
    grey = np.asarray(image.convert("L").resize((32, 32)), float)
    return float(np.nan_to_num(np.corrcoef(grey.ravel(), grey[:, ::-1].ravel())[0, 1]))


@torch.no_grad()
def fit_layout(model: FindingReporter, layouts: Tensor, labels: Tensor, folds: Tensor, penalty: float) -> Tensor:
    """Ridge regression, from the weights that the model has. Returns each study's scores from the other folds."""
    start = model.layout.weight.cpu().clone()
    by_view = layouts.view(len(layouts), 2, -1)
    norms = by_view.norm(dim=-1)
    typical = (norms.sum(0) / (norms > 0).sum(0).clamp(min=1)).clamp(min=1e-3)
    scale = (torch.tensor([1, math.sqrt(_LATERAL_WEIGHT)]) / typical).repeat_interleave(by_view.shape[-1])

    def solved(chosen: Tensor) -> Tensor:
        ridge = Ridge(penalty).fit(layouts[chosen] * scale, labels[chosen] - layouts[chosen] @ start.T)
        return torch.addcmul(start, torch.as_tensor(ridge.coef_, dtype=torch.float32), scale)

    scores = torch.zeros_like(labels)
    for fold in folds.unique():
        scores[folds == fold] = layouts[folds == fold] @ solved(folds != fold).T
    model.layout.weight.copy_(solved(torch.ones_like(folds, dtype=torch.bool)))
    return scores


@torch.no_grad()
def fit_mixture(model: FindingReporter, attention: Tensor, layout: Tensor, labels: Tensor, first_new: int) -> None:
    """For the labels from `first_new` on: weigh both readers alike, and borrow from labels that come together."""
    new = slice(first_new, None)
    scales = [1 / scores.std(0).clamp(min=1e-4) for scores in (attention, layout)]
    scales = [_ATTENTION_WEIGHT * scales[0], (1 - _ATTENTION_WEIGHT) * scales[1]]
    both = torch.cat([attention, layout], 1)
    own = torch.cat([scale.diag() for scale in scales], 1)
    borrowed = labels.T.corrcoef().nan_to_num().fill_diagonal_(0) @ own
    weight = own + _BORROWED_WEIGHT * borrowed / (both @ borrowed.T).std(0).clamp(min=1e-4)[:, None]
    model.mixture.weight[new] = weight.view(len(weight), 2, -1).mT.flatten(1)[new]
    model.mixture.bias[new] = -(weight @ both.mean(0))[new]
