"""The Gradio app behind `biodraft demo` and the Space."""
