from dataclasses import dataclass, replace

import pytest

from biodraft.training.recipe import Recipe, option, run_script


@dataclass(frozen=True)
class Settings(Recipe):
    frozen: bool = option(True, "keep 100% of the encoder as it is")
    backbone: str = option("resnet18", "a name")


PRESETS = {"cpu": Settings(epochs=2), "paper": Settings(epochs=50, patience=4, backbone="resnet152")}


def launch(monkeypatch, flags):
    recipes = []
    monkeypatch.setattr("sys.argv", ["train", "--data", "data", "--out", "out", *flags.split()])
    with pytest.raises(SystemExit) as stop:
        run_script("Train.", PRESETS, lambda data, out, recipe, overwrite: recipes.append(recipe))
    return stop.value.code, recipes


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", PRESETS["cpu"]),
        ("--preset paper", PRESETS["paper"]),
        ("--preset paper --patience 0 --no-frozen", replace(PRESETS["paper"], patience=0, frozen=False)),
        ("--learning-rate 3e-5 --schedule cosine", Settings(epochs=2, learning_rate=3e-5, schedule="cosine")),
    ],
)
def test_flags_change_a_preset(monkeypatch, flags, expected):
    assert launch(monkeypatch, flags) == (0, [expected])


@pytest.mark.parametrize("flags", ["--batch-size 0", "--seed -1", "--schedule steep", "--learning-rate nan"])
def test_a_bad_setting_is_named(monkeypatch, capsys, flags):
    assert launch(monkeypatch, flags) == (2, [])
    assert flags.split()[0] in capsys.readouterr().err.splitlines()[-1]


def test_help_gives_each_preset_s_value(monkeypatch, capsys):
    assert launch(monkeypatch, "--help") == (0, [])
    assert "(cpu: resnet18, paper: resnet152)" in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    ("settings", "step", "losses", "factor"),
    [
        ({}, 57, [], 1),
        ({"warmup_steps": 4}, 0, [], 0.25),
        ({"schedule": "cosine"}, 50, [], 0.5),
        ({"schedule": "exponential", "decay": 0.5}, 29, [], 0.25),
        ({"schedule": "plateau", "decay": 0.1}, 0, [1] * 10, 1),
        ({"schedule": "plateau", "decay": 0.1}, 0, [1] * 11, 0.1),
    ],
)
def test_learning_rates(settings, step, losses, factor):
    assert Recipe(epochs=10, learning_rate=2, **settings).rate(step, 10, losses) == pytest.approx(2 * factor)
