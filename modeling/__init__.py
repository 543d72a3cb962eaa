"""Importing this registers every biodraft model with the `Auto` classes of transformers."""

from typing import Any

from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM, AutoProcessor

from .citation_transformer.configuration_citation_transformer import CitationTransformerConfig
from .citation_transformer.modeling_citation_transformer import CitationTransformer
from .citation_transformer.processing_citation_transformer import CitationTransformerProcessor
from .format_version import refuse_newer
from .objective_extractor.configuration_objective_extractor import ObjectiveExtractorConfig
from .objective_extractor.modeling_objective_extractor import ObjectiveExtractor
from .objective_extractor.processing_objective_extractor import ObjectiveExtractorProcessor
from .tmrgm.configuration_finding_reporter import FindingReporterConfig
from .tmrgm.configuration_tmrgm import TmrgmConfig
from .tmrgm.modeling_finding_reporter import FindingReporter
from .tmrgm.modeling_tmrgm import Tmrgm
from .tmrgm.processing_finding_reporter import FindingReporterProcessor
from .tmrgm.processing_tmrgm import TmrgmProcessor
from .writer.configuration_selector import SelectorConfig
from .writer.configuration_writer import WriterConfig
from .writer.modeling_selector import Selector
from .writer.modeling_writer import Writer
from .writer.processing_writer import WriterProcessor

_MODELS: list[tuple[Any, Any, Any]] = [
    (CitationTransformerConfig, CitationTransformer, CitationTransformerProcessor),
    (FindingReporterConfig, FindingReporter, FindingReporterProcessor),
    (ObjectiveExtractorConfig, ObjectiveExtractor, ObjectiveExtractorProcessor),
    (TmrgmConfig, Tmrgm, TmrgmProcessor),
    (WriterConfig, Writer, WriterProcessor),
]
for config, model, processor in _MODELS:
    config.__class_validators__.insert(0, refuse_newer)
    AutoConfig.register(config.model_type, config)
    AutoModel.register(config, model)
    AutoProcessor.register(config, processor)
AutoModelForSeq2SeqLM.register(CitationTransformerConfig, CitationTransformer)
AutoConfig.register(SelectorConfig.model_type, SelectorConfig)
AutoModel.register(SelectorConfig, Selector)
