"""Importing this registers every biodraft model with the `Auto` classes of transformers."""

from typing import Any

from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM, AutoProcessor

from .citation_transformer.configuration_citation_transformer import CitationTransformerConfig
from .citation_transformer.modeling_citation_transformer import CitationTransformer
from .citation_transformer.processing_citation_transformer import CitationTransformerProcessor
from .objective_extractor.configuration_objective_extractor import ObjectiveExtractorConfig
from .objective_extractor.modeling_objective_extractor import ObjectiveExtractor
from .objective_extractor.processing_objective_extractor import ObjectiveExtractorProcessor
from .tmrgm.configuration_finding_reporter import FindingReporterConfig
from .tmrgm.configuration_tmrgm import TmrgmConfig
from .tmrgm.modeling_finding_reporter import FindingReporter
from .tmrgm.modeling_tmrgm import Tmrgm
from .tmrgm.processing_finding_reporter import FindingReporterProcessor
from .tmrgm.processing_tmrgm import TmrgmProcessor

_MODELS: list[tuple[Any, Any, Any]] = [
    (CitationTransformerConfig, CitationTransformer, CitationTransformerProcessor),
    (FindingReporterConfig, FindingReporter, FindingReporterProcessor),
    (ObjectiveExtractorConfig, ObjectiveExtractor, ObjectiveExtractorProcessor),
    (TmrgmConfig, Tmrgm, TmrgmProcessor),
]
for config, model, processor in _MODELS:
    AutoConfig.register(config.model_type, config)
    AutoModel.register(config, model)
    AutoProcessor.register(config, processor)
AutoModelForSeq2SeqLM.register(CitationTransformerConfig, CitationTransformer)
