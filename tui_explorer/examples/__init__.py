"""Supervised and unsupervised learning, on the same worlds. Only this package imports scikit-learn."""

from tui_explorer.errors import needs_extra

with needs_extra("ml"):
    import sklearn  # noqa: F401
