import json
import math
import runpy
import signal
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from ranks import in_two_ranks
from safetensors import safe_open
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from biodraft.documents.errors import InputError
from biodraft.training import loop
from biodraft.training.run_folder import RunFolder

SCRIPT = Path(__file__).with_name("toy_training.py")
TOY = runpy.run_path(str(SCRIPT))
toy_task, RECIPE = TOY["toy_task"], TOY["PRESETS"]["small"]
NOISY = replace(RECIPE, noisy=True)


def train(out, recipe=RECIPE, overwrite=False, **changes):
    return loop.train(toy_task(recipe, **changes), recipe, RunFolder(out, overwrite))


def terminate(out, update, recipe=NOISY, overwrite=False):
    task = toy_task(recipe)
    task.model.terminate_at = update
    with pytest.raises(SystemExit, match="143"):
        loop.train(task, recipe, RunFolder(out, overwrite))


def weights(out):
    return torch.cat([weight.flatten() for weight in load_file(out / "model.safetensors").values()])


def record(out):
    return json.loads((out / "training.json").read_text())


def scores(*values):
    remaining = iter(values)
    return lambda logits: next(remaining)


def test_whole_batches_match_a_plain_adam_loop(tmp_path):
    recipe = replace(RECIPE, batch_size=19, schedule="constant", max_grad_norm=0)
    history = train(tmp_path, recipe, score=scores(1, 2, 3))
    task = toy_task(recipe)
    optimizer = torch.optim.Adam(task.model.parameters(), 0.05)
    for figures in history:
        loss = task.model(**task.collate(task.train)).loss
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        assert figures["training_loss"] == pytest.approx(loss.item(), rel=1e-5)
        assert figures["validation_loss"] == pytest.approx(task.model(**task.collate(task.validation)).loss.item())
    torch.testing.assert_close(load_file(tmp_path / "model.safetensors"), dict(task.model.state_dict()))
    assert record(tmp_path)["trained_ids"] == ["a", "b"]


def test_two_ranks_give_the_weights_of_one(tmp_path):
    history = train(tmp_path / "one")
    flags = ["--data", tmp_path, "--out", tmp_path / "two", "--accumulation", "2", "--tracker", "tensorboard"]
    in_two_ranks(SCRIPT, *flags)
    assert safe_open(tmp_path / "two" / "model.safetensors", "pt").metadata()["ranks"] == "2"
    torch.testing.assert_close(weights(tmp_path / "two"), weights(tmp_path / "one"))
    assert record(tmp_path / "two")["history"] == [pytest.approx(figures, rel=1e-4) for figures in history]


def test_accumulation_leaves_the_weights_alone_and_the_seed_does_not(tmp_path):
    train(tmp_path / "whole")
    train(tmp_path / "pieces", replace(RECIPE, accumulation=4))
    train(tmp_path / "reseeded", replace(RECIPE, seed=20240101))
    torch.testing.assert_close(weights(tmp_path / "pieces"), weights(tmp_path / "whole"))
    assert not torch.allclose(weights(tmp_path / "reseeded"), weights(tmp_path / "whole"), atol=0.01)


def test_the_best_epoch_on_validation_is_saved_and_patience_stops_the_run(tmp_path):
    recipe = replace(RECIPE, schedule="constant", epochs=9, patience=2)
    history = train(tmp_path / "long", recipe, score=scores(math.nan, 0.9, 0.3, 0.8, 1.0))
    train(tmp_path / "short", replace(recipe, epochs=2), score=scores(0, 1))
    assert len(history) == 4
    assert record(tmp_path / "long")["selected_epoch"] == 2
    assert torch.equal(weights(tmp_path / "long"), weights(tmp_path / "short"))


def test_the_score_sees_each_validation_example_once_and_in_order(tmp_path):
    seen = []
    recipe = replace(RECIPE, epochs=1, accumulation=2)
    task = toy_task(recipe, score=lambda logits: seen.append(logits) or 0)
    loop.train(task, recipe, RunFolder(tmp_path))
    torch.testing.assert_close(seen, [task.model(**task.collate(task.validation)).logits])


def test_the_tracker_holds_each_epoch(tmp_path):
    history = train(tmp_path, replace(RECIPE, tracker="tensorboard"))
    events = EventAccumulator(str(tmp_path / "logs" / "biodraft")).Reload().Scalars("validation_loss")
    assert [event.step for event in events] == [1, 2, 3]
    assert [event.value for event in events] == pytest.approx([figures["validation_loss"] for figures in history])


def test_mixed_precision_computes_in_bf16_and_saves_fp32(tmp_path):
    recipe, seen = replace(RECIPE, precision="bf16"), set()
    task = toy_task(recipe)
    task.model.layers[0].register_forward_hook(lambda layer, inputs, output: seen.add(output.dtype))
    loop.train(task, recipe, RunFolder(tmp_path))
    assert seen == {torch.bfloat16}
    assert weights(tmp_path).dtype == torch.float32
    assert task.model.layers(torch.ones(2)).dtype == torch.float32


@pytest.mark.parametrize(("update", "workers"), [(1, 0), (4, 0), (6, 0), (6, 1), (12, 0)])
def test_a_terminated_run_resumes_to_the_same_weights(tmp_path, update, workers):
    handler = signal.getsignal(signal.SIGTERM)
    history = train(tmp_path / "unbroken", NOISY)
    terminate(tmp_path / "broken", update)
    assert not (tmp_path / "broken" / "config.json").exists()
    task = toy_task(NOISY)
    assert loop.train(task, replace(NOISY, workers=workers), RunFolder(tmp_path / "broken")) == history
    assert task.model.calls == 12 - update
    assert torch.equal(weights(tmp_path / "broken"), weights(tmp_path / "unbroken"))
    assert signal.getsignal(signal.SIGTERM) == handler


@pytest.mark.parametrize(("save_every", "updates_left"), [(600, 8), (0, 6)])
def test_a_crashed_run_resumes_from_its_last_save(tmp_path, monkeypatch, save_every, updates_left):
    def crash(model, inputs):
        if model.calls == 6:
            raise MemoryError

    monkeypatch.setattr(loop, "SAVE_EVERY", save_every)
    train(tmp_path / "unbroken", NOISY)
    crashing = toy_task(NOISY)
    crashing.model.register_forward_pre_hook(crash)
    with pytest.raises(MemoryError):
        loop.train(crashing, NOISY, RunFolder(tmp_path / "broken"))
    task = toy_task(NOISY)
    loop.train(task, NOISY, RunFolder(tmp_path / "broken"))
    assert task.model.calls == updates_left
    assert torch.equal(weights(tmp_path / "broken"), weights(tmp_path / "unbroken"))


def test_another_run_is_not_resumed(tmp_path):
    terminate(tmp_path, 2)
    with pytest.raises(InputError, match="unfinished run with a different seed"):
        train(tmp_path, replace(NOISY, seed=1))
    with pytest.raises(InputError, match="unfinished run with a different dataset"):
        train(tmp_path, NOISY, trained_ids=["c"])
    state = next(tmp_path.rglob("state.pt"))
    state.write_bytes(state.read_bytes()[:500])
    with pytest.raises(InputError, match="is damaged"):
        train(tmp_path, NOISY)
    assert len(train(tmp_path, overwrite=True)) == 3


def test_a_folder_of_other_files_is_refused_even_with_overwrite(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="holds other files"):
        train(tmp_path, overwrite=True)
    assert [file.name for file in tmp_path.iterdir()] == ["notes.txt"]


def test_an_earlier_result_stays_until_its_replacement_is_whole(tmp_path):
    def full_disk(folder):
        raise OSError("No space left on device")

    train(tmp_path)
    earlier = weights(tmp_path)
    with pytest.raises(InputError, match="pass --overwrite"):
        train(tmp_path, NOISY)
    with pytest.raises(OSError, match="No space"):
        train(tmp_path, NOISY, overwrite=True, save=full_disk)
    assert torch.equal(weights(tmp_path), earlier)
    train(tmp_path, NOISY)
    assert not torch.equal(weights(tmp_path), earlier)
    assert {file.name for file in tmp_path.iterdir()} == {"config.json", "logs", "model.safetensors", "training.json"}


@pytest.mark.parametrize(
    ("settings", "changes", "message"),
    [
        ({"learning_rate": 1e30}, {}, "diverged"),
        ({"tracker": "tensorbored"}, {}, "--tracker tensorbored: not installed"),
        ({}, {"validation": []}, "one validation example"),
    ],
)
def test_a_run_that_cannot_work_says_why(tmp_path, settings, changes, message):
    with pytest.raises(InputError, match=message):
        train(tmp_path, replace(RECIPE, **settings), **changes)
    assert not (tmp_path / "config.json").exists()
