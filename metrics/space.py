"""An `evaluate` module as a Hub Space, which loads without biodraft."""

from pathlib import Path

from biodraft.metrics import path
from biodraft.metrics.standalone import flattened, libraries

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
    sources = flattened(home / f"{name}.py")
    # `evaluate` fetches only the files that the module itself imports, and not theirs. It takes a comment for a URL.
    fetched = "".join(f"from .{helper} import __doc__ as _\n" for helper in sources if helper != name)
    for module, source in sources.items():
        (folder / f"{module}.py").write_text(fetched + source if module == name else source, encoding="utf-8")
    front_matter = f"---\ntitle: {name}\nsdk: gradio\napp_file: app.py\ntags: [evaluate, metric]\n---\n\n"
    files = {
        "README.md": front_matter + (home / "README.md").read_text(encoding="utf-8"),
        "app.py": _APP.format(name=name),
        "requirements.txt": "".join(f"{library}\n" for library in libraries(sources.values())),
    }
    if "meteor_process" in sources:
        files["packages.txt"] = "default-jre-headless\n"
    for file, text in files.items():
        (folder / file).write_text(text, encoding="utf-8")
