import json
import math
import os
import subprocess
import sys

import pytest
import torch
from torch import nn
from transformers import AutoModel, AutoModelForSeq2SeqLM, AutoProcessor

from biodraft.modeling.citation_transformer.configuration_citation_transformer import CitationTransformerConfig
from biodraft.modeling.citation_transformer.modeling_citation_transformer import (
    Attention,
    CitationTransformer,
    sinusoids,
)
from biodraft.modeling.citation_transformer.processing_citation_transformer import CitationTransformerProcessor
from biodraft.modeling.citation_transformer.subwords import train_bpe

# Each source comes with both abstracts, so that a model must read both to give every target.
SOURCES = [["mice ran on the wheel .", "their hearts grew ."]] * 2 + [["yeast cells divided ."]] * 2
CITED = [["exercise lowers blood pressure in older adults ."], ["sugar feeds growth ."]] * 2
TARGETS = [
    "exercise enlarges the heart of mice .",
    "sugar helps running mice , as reported .",
    "moving yeast cells divide faster .",
    "growth of yeast needs sugar .",
]
TINY = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 4, "dropout": 0.0}


@pytest.fixture(scope="module")
def processor():
    sentences = [sentence for text in [*SOURCES, *CITED, TARGETS] for sentence in text]
    return CitationTransformerProcessor.from_bpe(train_bpe(sentences))


@pytest.fixture
def untrained(processor):
    """Two layers with large random weights, so that every input sways the output."""
    torch.manual_seed(0)
    model = CitationTransformer.for_processor(processor, task="citation", num_hidden_layers=2, **TINY).eval()
    for module in model.modules():
        if isinstance(module, nn.Linear):
            nn.init.normal_(module.weight, std=0.3)
            nn.init.normal_(module.bias, std=0.1)
    return model


@pytest.fixture(scope="module")
def trained(processor):
    torch.manual_seed(0)
    model = CitationTransformer.for_processor(processor, task="citation", **TINY)
    optimizer = torch.optim.Adam(model.parameters(), lr=5e-3)
    batch = processor(SOURCES, CITED, TARGETS)
    for _ in range(200):
        optimizer.zero_grad()
        model(**batch).loss.backward()
        optimizer.step()
    return model.eval()


def test_defaults_are_the_sizes_of_the_thesis():
    with torch.device("meta"):
        counts = [
            CitationTransformer(CitationTransformerConfig(task=task)).num_parameters()
            for task in ("objective", "citation")
        ]
    attention, feed_forward, norm = 4 * (512 * 512 + 512), 2 * 512 * 2048 + 2048 + 512, 2 * 512
    encoder, decoder = attention + feed_forward + 2 * norm, 2 * attention + feed_forward + 3 * norm
    assert counts == [16_000 * 512 + decoder + encoder, 16_000 * 512 + decoder + 2 * encoder]
    assert CitationTransformerConfig().num_attention_heads == 8


@pytest.mark.parametrize(
    ("settings", "cause"), [({"task": "abstract"}, "task is"), ({"hidden_size": 100}, "multiple of the 8 heads")]
)
def test_impossible_settings_are_refused(settings, cause):
    with pytest.raises(ValueError, match=cause):
        CitationTransformerConfig(**settings)


def test_sinusoids():
    expected = [[0, 1, 0, 1], [math.sin(2), math.cos(2), math.sin(0.02), math.cos(0.02)]]
    torch.testing.assert_close(sinusoids(torch.tensor([0, 2]), 4), torch.tensor(expected))


def test_attention_by_hand():
    attention = Attention(CitationTransformerConfig(hidden_size=2, num_attention_heads=1))
    for linear in attention.children():
        nn.init.eye_(linear.weight)
        nn.init.zeros_(linear.bias)
    # Scores 2 and 0 over sqrt(2) give the weights 0.8044 and 0.1956; the third state is masked.
    states = torch.tensor([[[2.0, 0.0], [0.0, 1.0], [9.0, 9.0]]])
    result = attention(torch.tensor([[[1.0, 0.0]]]), *attention.project(states), torch.tensor([[True, True, False]]))
    assert result.flatten().tolist() == pytest.approx([1.6089, 0.1956], abs=1e-4)


def as_torch_layer(ours, kind):
    """PyTorch's own implementation of a layer, with our weights."""
    theirs = kind(32, 4, 64, dropout=0.0, batch_first=True)
    pairs = {"self_attn": ours.attention}
    residuals = [ours.after_attention, ours.after_feed_forward]
    if kind is nn.TransformerDecoderLayer:
        pairs["multihead_attn"] = ours.cross_attention
        residuals.insert(1, ours.after_cross_attention)
    for name, attention in pairs.items():
        parts = (attention.query, attention.key, attention.value)
        getattr(theirs, name).in_proj_weight.data = torch.cat([part.weight for part in parts])
        getattr(theirs, name).in_proj_bias.data = torch.cat([part.bias for part in parts])
        getattr(theirs, name).out_proj = attention.output
    for number, residual in enumerate(residuals, start=1):
        setattr(theirs, f"norm{number}", residual.norm)
    theirs.linear1, _, theirs.linear2 = ours.feed_forward
    return theirs


def test_logits_and_loss_match_pytorchs_transformer(untrained):
    paper, abstract, target = [5, 6, 7], [8, 9], [10, 11, 2]
    matrix = untrained.encoder.embedding.subwords.weight

    def embed(ids):
        return (matrix[ids] * math.sqrt(32) + sinusoids(torch.arange(len(ids)), 32))[None]

    encoded = []
    for ids, stack in zip((paper, abstract), untrained.encoder.stacks, strict=True):
        encoded.append(nn.Sequential(*(as_torch_layer(one, nn.TransformerEncoderLayer) for one in stack))(embed(ids)))
    states = embed([1, 10, 11])
    for layer in untrained.decoder:
        causal = nn.Transformer.generate_square_subsequent_mask(3)
        states = as_torch_layer(layer, nn.TransformerDecoderLayer)(states, torch.cat(encoded, dim=1), causal)
    logits = states[0] @ matrix.T

    output = untrained(
        torch.tensor([paper]), cited_input_ids=torch.tensor([abstract]), labels=torch.tensor([[*target, -100]])
    )
    torch.testing.assert_close(output.logits[0, :3], logits, atol=1e-4, rtol=1e-4)
    assert output.loss.item() == pytest.approx(-logits.log_softmax(-1)[range(3), target].mean().item(), abs=1e-4)


@pytest.mark.parametrize("num_beams", [1, 3])
def test_the_cache_changes_nothing_and_is_used(untrained, processor, num_beams):
    lengths = []
    untrained.decoder[0].register_forward_pre_hook(lambda _, args: lengths.append(args[0].shape[1]))
    inputs = {**processor(SOURCES, CITED), "num_beams": num_beams, "max_new_tokens": 12}
    cached = untrained.generate(**inputs)
    assert set(lengths) == {1}
    assert torch.equal(cached, untrained.generate(**inputs, use_cache=False))
    assert max(lengths) > 1


def test_a_sentence_does_not_depend_on_its_batch(untrained, processor):
    untrained.generation_config.max_new_tokens = 12
    together = untrained.write(processor, SOURCES, CITED, n=2)
    assert len(set(together)) == 4
    assert together == [untrained.write(processor, [s], [c], n=2)[0] for s, c in zip(SOURCES, CITED, strict=True)]


def test_generate_keeps_the_repetition_rules(processor):
    # Untrained, a model with one matrix for input and output wants to repeat its last subword for ever.
    model = CitationTransformer.for_processor(processor, **TINY).eval()
    written = model.generate(**processor(SOURCES[:1]), min_new_tokens=30, max_new_tokens=30)[0, 1:]
    assert (written[1:] != written[:-1]).all()


def test_it_overfits_four_pairs(trained, processor):
    assert trained.write(processor, SOURCES, CITED) == [
        ("Exercise enlarges the heart of mice.",),
        ("Sugar helps running mice, as reported.",),
        ("Moving yeast cells divide faster.",),
        ("Growth of yeast needs sugar.",),
    ]


def test_more_candidates_follow_the_greedy_one(trained, processor):
    (texts,) = trained.write(processor, SOURCES[:1], CITED[:1], n=3)
    assert texts[0] == "Exercise enlarges the heart of mice."
    assert len(set(texts)) == len(texts) == 3


def test_each_task_refuses_the_other_ones_input(untrained, processor):
    with pytest.raises(ValueError, match="needs cited_input_ids"):
        untrained.write(processor, SOURCES)
    with pytest.raises(ValueError, match="takes none"):
        CitationTransformer.for_processor(processor, **TINY).write(processor, SOURCES, CITED)


WITHOUT_BIODRAFT = """
import json, sys
sys.modules["biodraft"] = None
from transformers import AutoModel, AutoModelForSeq2SeqLM, AutoProcessor
folder, bodies, abstracts = sys.argv[1], *json.loads(sys.argv[2])
processor = AutoProcessor.from_pretrained(folder, trust_remote_code=True)
models = [auto.from_pretrained(folder, trust_remote_code=True) for auto in (AutoModel, AutoModelForSeq2SeqLM)]
print(json.dumps([[draft.texts for draft in model.draft(processor, bodies, abstracts, n=2)] for model in models]))
"""


def test_auto_classes_load_it_with_and_without_biodraft(trained, processor, tmp_path):
    folder = tmp_path / "model"
    trained.save_pretrained(folder)
    processor.save_pretrained(folder)
    expected = [list(draft.texts) for draft in trained.draft(processor, SOURCES, CITED, n=2)]

    for auto in (AutoModel, AutoModelForSeq2SeqLM):
        model = auto.from_pretrained(folder)
        assert type(model) is CitationTransformer
        assert model.starts_word.tolist() == processor.word_starts()
        drafts = model.draft(AutoProcessor.from_pretrained(folder), SOURCES, CITED, n=2)
        assert [list(draft.texts) for draft in drafts] == expected

    result = subprocess.run(
        [sys.executable, "-c", WITHOUT_BIODRAFT, str(folder), json.dumps([SOURCES, CITED])],
        capture_output=True,
        text=True,
        cwd=tmp_path,
        env={**os.environ, "HF_MODULES_CACHE": str(tmp_path / "modules"), "HF_HUB_OFFLINE": "1"},
    )
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout) == [expected, expected]
