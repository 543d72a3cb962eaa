"""What our pipelines share: the model and its processor do all the work, so there is one step."""

from typing import Any

from transformers import Pipeline


class OneStepPipeline(Pipeline):
    model: Any
    _load_processor: Any = True
    _load_tokenizer: Any = False
    _load_image_processor: Any = False
    _load_feature_extractor: Any = False

    def answer(self, *inputs: Any, **options: Any) -> dict[str, Any]:
        raise NotImplementedError

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], ...]:
        return {}, options, {}

    def preprocess(self, input_: Any, **_: Any) -> Any:
        return input_

    def _forward(self, input_tensors: Any, **options: Any) -> Any:
        return self.answer(input_tensors, **options)

    def postprocess(self, model_outputs: Any, **_: Any) -> Any:
        return model_outputs
