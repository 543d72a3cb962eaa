"""One Accelerate loop, and a thin script per model."""
