import math

import pytest
import torch
from films import chest
from torch.testing import assert_close

from biodraft import checkpoints
from biodraft.modeling.tmrgm.configuration_tmrgm import TmrgmConfig
from biodraft.modeling.tmrgm.modeling_tmrgm import Scene, SentenceLstm, Tmrgm, WordLstm
from biodraft.modeling.tmrgm.processing_tmrgm import END, PAD, START, TmrgmProcessor, build_vocabulary

REPORTS = [("The heart is enlarged. No PICC line.", "Cardiomegaly."), ("A left effusion of 2.5 cm.", "1. Effusion.")]
VOCABULARY = build_vocabulary([text for report in REPORTS for text in report], min_count=1)


def config(**settings):
    names = ["normal", "cardiomegaly", "effusion"]
    tiny = {"backbone": "test_resnet", "label_names": names, "vocab_size": len(VOCABULARY), "hidden_size": 4}
    return TmrgmConfig(**tiny | {"dropout": 0.0} | settings)


@pytest.fixture
def scene():
    torch.manual_seed(0)
    regions = torch.randn(1, 3, 4)
    return Scene(regions, torch.ones(1, 3, dtype=torch.bool), regions.mean(1))


def softmax(scores):
    return [math.exp(score) / sum(map(math.exp, scores)) for score in scores]


def lstm(cell, read, hidden, memory):
    i, f, g, o = (cell.weight_ih @ read + cell.bias_ih + cell.weight_hh @ hidden + cell.bias_hh).chunk(4)
    memory = f.sigmoid() * memory + i.sigmoid() * g.tanh()
    return o.sigmoid() * memory.tanh(), memory


def score(attention, key, hidden):
    return float(attention.score.weight[0] @ torch.tanh(key + attention.query.weight @ hidden))


def attend(attention, items, hidden):
    weights = softmax([score(attention, attention.key(item), hidden) for item in items])
    return sum(weight * item for weight, item in zip(weights, items, strict=True))


@torch.no_grad()
def test_equations_2_to_11_one_vector_at_a_time(scene):
    module = SentenceLstm(config())
    plan = module(scene, torch.tensor([[2, 0]]), sentences=2)
    hidden = memory = torch.zeros(4)
    for step in range(2):
        visual = attend(module.region_attention, scene.regions[0], hidden)
        semantic = attend(module.label_attention, module.label_embedding.weight[[2, 0]], hidden)
        context, previous = module.fuse(torch.cat([visual, semantic])), hidden
        hidden, memory = lstm(module.cell, context, hidden, memory)
        assert_close(plan.topics[0, step], module.topic(torch.cat([hidden, context])))
        assert_close(plan.stop_logits[0, step], module.stop(torch.cat([previous, hidden])))


@torch.no_grad()
def test_equations_12_to_20_one_word_at_a_time(scene):
    module, topics, sentences = WordLstm(config()), torch.randn(1, 2, 4), [[5, END], [6, 7, END]]
    losses = []
    for topic, sentence in zip(topics[0], sentences, strict=True):
        hidden = memory = torch.zeros(4)
        for word, following in zip([START, *sentence], sentence, strict=False):
            read = torch.cat([module.embedding.weight[word], topic])
            gate = module.gate(torch.cat([read, hidden])).sigmoid()
            hidden, memory = lstm(module.cell, torch.cat([read, scene.overall[0]]), hidden, memory)
            sentinel = gate * memory.tanh()
            keys = [*module.attention.key(scene.regions[0]), module.sentinel_key(sentinel)]
            beta = softmax([score(module.attention, key, hidden) for key in keys])[-1]
            context = beta * sentinel + (1 - beta) * attend(module.attention, scene.regions[0], hidden)
            losses.append(-math.log(softmax(module.output(context + hidden).tolist())[following]))
    loss = module.loss(scene, topics, torch.tensor([[[5, END, PAD], [6, 7, END]]]))
    assert float(loss) == pytest.approx(sum(losses) / 5, abs=1e-5)


@pytest.mark.parametrize(("biases", "normal"), [([2.0, 1.0, 0.0], True), ([1.0, 2.0, 0.0], False)])
def test_equation_1_chooses_the_template(biases, normal):
    model = Tmrgm(config(template={"findings": ["all is well"]})).eval()
    model.label_head.weight.data.zero_()
    model.label_head.bias.data = torch.tensor(biases)
    (draft,) = model.draft(TmrgmProcessor(VOCABULARY, 64), [[chest()]])
    assert (draft.normal, draft.findings == "All is well.") == (normal, normal)
    assert draft.p_normal == pytest.approx(softmax(biases)[0])


@pytest.mark.parametrize("ablation", [{}, {"co_attention": False}, {"adaptive_attention": False}])
def test_it_overfits_two_reports(ablation):
    torch.manual_seed(0)
    model, processor = Tmrgm(config(hidden_size=24, **ablation)), TmrgmProcessor(VOCABULARY)
    features = torch.randn(2, 1, 4, len(model.feature_mean))
    batch = {"features": features, "label_targets": torch.eye(3)[1:], **processor.targets(REPORTS)}
    optimizer = torch.optim.Adam(model.parameters(), 2e-2)
    for _ in range(70):
        model(**batch).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    drafts = model.eval().draft_features(processor, features, torch.ones(2, 1, dtype=torch.bool))
    assert [(draft.findings, draft.impression) for draft in drafts] == [
        REPORTS[0],
        ("A left effusion of num cm.", "Effusion."),
    ]
    assert [draft.labels[0].label for draft in drafts] == ["cardiomegaly", "effusion"]
    assert drafts[0].sentences[0].heatmaps.shape == (1, 2, 2)


def test_a_draft_depends_on_neither_its_batch_nor_the_order_of_its_views(tiny_tmrgm):
    model, processor = checkpoints.load(tiny_tmrgm)
    first, second = chest("heart"), chest("heart", 1)
    (alone,) = model.draft(processor, [[first, second]])
    _, batched = model.draft(processor, [[chest("fluid", seed) for seed in range(3)], [second, first, second]])
    assert (alone.findings, alone.impression) == (batched.findings, batched.impression)
    assert alone.p_normal == pytest.approx(batched.p_normal, abs=1e-5)
    assert alone.sentences[0].heatmaps[0] == pytest.approx(batched.sentences[0].heatmaps[1], abs=1e-5)


@pytest.mark.parametrize("backbone", ["resnet152", "vgg19", "densenet121", "senet154", "inception_v3"])
def test_the_papers_backbones_build_and_run(backbone):
    model = Tmrgm(config(backbone=backbone)).eval()
    (draft,) = model.draft(TmrgmProcessor(VOCABULARY, 96), [[chest()]])
    assert draft.impression
    assert sum(label.score for label in draft.labels) == pytest.approx(1)
