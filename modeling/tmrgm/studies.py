"""From a study's images to its draft: the steps that both X-ray models share."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import torch
from PIL import Image
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import BatchFeature, PreTrainedModel, ProcessorMixin

from .drafts import Draft

Study = Sequence[Image.Image]


def pad_views(studies: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    """Stack studies that differ in their number of views. Also returns which views are real."""
    mask = pad_sequence([study.new_ones(len(study), dtype=torch.bool) for study in studies], batch_first=True)
    return pad_sequence(list(studies), batch_first=True), mask


class StudyProcessor(ProcessorMixin):
    # `Trainer` asks every processor for its tokenizer's special tokens.
    tokenizer = SimpleNamespace(bos_token_id=None, eos_token_id=None, pad_token_id=None)

    def pixels(self, image: Image.Image) -> Tensor:
        """One 8-bit image as the encoder reads it: [3, size, size]."""
        raise NotImplementedError

    def objection(self, image: Image.Image) -> str | None:
        """Why the image can't be a radiograph, if its pixels alone show that."""
        return None

    def refusal(self, study: Study) -> Draft | None:
        for index, image in enumerate(study):
            if reason := self.objection(image):
                return Draft.refused(index, reason)
        return None

    def __call__(self, studies: Sequence[Study]) -> BatchFeature:
        pixels, mask = pad_views([torch.stack([self.pixels(image) for image in study]) for study in studies])
        return BatchFeature({"pixel_values": pixels, "view_mask": mask})


class StudyModel(PreTrainedModel):
    main_input_name = "pixel_values"

    def encode(self, pixels: Tensor) -> Tensor:
        """The backbone alone, from [images, 3, size, size] to [images, regions, channels]."""
        raise NotImplementedError

    def draft_features(self, processor: Any, features: Tensor, view_mask: Tensor) -> list[Draft]:
        """As `draft`, from what `encode` returned, as [studies, views, regions, channels]."""
        raise NotImplementedError

    def read(self, pixels: Tensor | None, view_mask: Tensor | None, features: Tensor | None) -> tuple[Tensor, Tensor]:
        """The features and the mask of real views, from whichever of them `forward` was given."""
        given = pixels if features is None else features
        if given is None:
            raise ValueError("give pixel_values or features")
        mask = given.new_ones(given.shape[:2]).bool() if view_mask is None else view_mask.bool()
        if features is None:
            encoded = self.encode(given[mask])
            features = encoded.new_zeros(*mask.shape, *encoded.shape[1:]).index_put((mask,), encoded)
        return features, mask

    @torch.inference_mode()
    def draft(self, processor: StudyProcessor, studies: Sequence[Study], **options: Any) -> list[Draft]:
        """A draft for each study, which is a list of 8-bit PIL images. Their order and repeats don't matter."""
        if any(isinstance(study, Image.Image) or not study for study in studies):
            raise ValueError("each study is a list of one or more images")
        drafts = {index: refusal for index, study in enumerate(studies) if (refusal := processor.refusal(study))}
        views = {index: _distinct(processor, study) for index, study in enumerate(studies) if index not in drafts}
        if views:
            # A study at a time, so that rounding in the backbone can't depend on the batch.
            encoded = [self.encode(pixels.to(self.device, self.dtype)) for pixels, _ in views.values()]
            for index, draft in zip(views, self.draft_features(processor, *pad_views(encoded), **options), strict=True):
                drafts[index] = _in_given_order(draft, views[index][1])
        return [drafts[index] for index in range(len(studies))]


def _distinct(processor: StudyProcessor, study: Study) -> tuple[Tensor, list[int]]:
    """The distinct views in an order of their own, and the place among them of each image given."""
    pixels = [processor.pixels(image) for image in study]
    keys = [hashlib.sha256(view.numpy().tobytes()).digest() for view in pixels]
    order = sorted(set(keys))
    return torch.stack([pixels[keys.index(key)] for key in order]), [order.index(key) for key in keys]


def _in_given_order(draft: Draft, places: list[int]) -> Draft:
    if draft.refused_image is not None:
        return replace(draft, refused_image=places.index(draft.refused_image))
    sentences = tuple(
        sentence if sentence.heatmaps is None else replace(sentence, heatmaps=sentence.heatmaps[places])
        for sentence in draft.sentences
    )
    return replace(draft, sentences=sentences)
