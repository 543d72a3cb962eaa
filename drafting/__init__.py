"""A user's files in, drafts with their evidence out."""
