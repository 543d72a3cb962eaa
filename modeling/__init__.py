"""Importing this registers every biodraft model with the `Auto` classes of transformers."""

from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM, AutoProcessor

from .citation_transformer.configuration_citation_transformer import CitationTransformerConfig
from .citation_transformer.modeling_citation_transformer import CitationTransformer
from .citation_transformer.processing_citation_transformer import CitationTransformerProcessor

for config, model, processor in [
    (CitationTransformerConfig, CitationTransformer, CitationTransformerProcessor),
]:
    AutoConfig.register(config.model_type, config)
    AutoModel.register(config, model)
    AutoProcessor.register(config, processor)
AutoModelForSeq2SeqLM.register(CitationTransformerConfig, CitationTransformer)
