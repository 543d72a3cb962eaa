"""Serving the page, with limits on what visitors may send and a folder for uploads that goes when it stops."""

import os
import signal
import sys
import tempfile
from importlib.resources import files

MAX_UPLOAD = "60mb"
UPLOAD_SECONDS = 600  # after which an upload is deleted


def serve(host: str | None = None, port: int | None = None) -> None:
    """Blocks until interrupted."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with tempfile.TemporaryDirectory(prefix="biodraft-uploads-", ignore_cleanup_errors=True) as uploads:
        # Gradio reads these when it is imported.
        os.environ |= {"GRADIO_TEMP_DIR": uploads, "GRADIO_ANALYTICS_ENABLED": "False"}
        import gradio

        from biodraft.spaces_demo.page import build_page

        home = files("biodraft.spaces_demo")
        build_page(UPLOAD_SECONDS).queue(max_size=64).launch(
            server_name=host,
            server_port=port,
            max_file_size=MAX_UPLOAD,
            # The theme's own fonts come from Google.
            theme=gradio.themes.Base(
                primary_hue="teal", neutral_hue="slate", font=["system-ui", "sans-serif"], font_mono=["monospace"]
            ),
            css=(home / "style.css").read_text(encoding="utf-8"),
            head=f"<script>{(home / 'page.js').read_text(encoding='utf-8')}</script>",
            footer_links=["api"],
            ssr_mode=False,
            share=False,
        )
