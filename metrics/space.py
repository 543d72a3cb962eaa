"""An `evaluate` module as a Hub Space, which loads without biodraft."""

import re
from importlib.metadata import packages_distributions
from importlib.util import find_spec
from pathlib import Path

from biodraft.metrics import path

_OWN_IMPORT = re.compile(r"from (biodraft(?:\.\w+)*\.(\w+)) import")
_LIBRARY = re.compile(r"^\s*(?:from (\w+)[\w.]* import|import (\w+))", re.MULTILINE)
# evaluate's own widget needs Gradio 3.
_APP = """import json
from pathlib import Path

import evaluate
import gradio

metric = evaluate.load(str(Path(__file__).with_name("{name}.py")))


def compute(*columns):
    try:
        return metric.compute(**dict(zip(metric.features, map(json.loads, columns))))
    except ValueError as error:
        raise gradio.Error(str(error))


inputs = [gradio.Textbox(label=f"{{column}}, as a JSON list") for column in metric.features]
demo = gradio.Interface(compute, inputs, "json", title="{name}", description=metric.description, flagging_mode="never")
if __name__ == "__main__":
    demo.launch()
"""


def write_space(name: str, folder: Path) -> None:
    home = Path(path(name))
    sources = _with_helpers(name, home / f"{name}.py")
    # `evaluate` fetches only the files that the module itself imports, and not theirs. It takes a comment for a URL.
    fetched = "".join(f"from .{helper} import __doc__ as _\n" for helper in sources if helper != name)
    for module, source in sources.items():
        standalone = _OWN_IMPORT.sub(r"from .\2 import", source)
        (folder / f"{module}.py").write_text(fetched + standalone if module == name else standalone, encoding="utf-8")
    imported = {first or second for source in sources.values() for first, second in _LIBRARY.findall(source)}
    distributions = packages_distributions()
    libraries = sorted({distributions[each][0] for each in imported - {"biodraft"} if each in distributions})
    front_matter = f"---\ntitle: {name}\nsdk: gradio\napp_file: app.py\ntags: [evaluate, metric]\n---\n\n"
    files = {
        "README.md": front_matter + (home / "README.md").read_text(encoding="utf-8"),
        "app.py": _APP.format(name=name),
        "requirements.txt": "".join(f"{library}\n" for library in libraries),
    }
    if "meteor_process" in sources:
        files["packages.txt"] = "default-jre-headless\n"
    for file, text in files.items():
        (folder / file).write_text(text, encoding="utf-8")


def _with_helpers(name: str, file: Path) -> dict[str, str]:
    """The source of a module, and of each of ours that it needs, by their last names."""
    sources = {name: file.read_text(encoding="utf-8")}
    for module, last_name in _OWN_IMPORT.findall(sources[name]):
        spec = find_spec(module)
        assert spec is not None
        sources |= _with_helpers(last_name, Path(str(spec.origin)))
    return sources
