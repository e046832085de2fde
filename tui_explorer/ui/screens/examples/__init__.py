"""The screens for learning from examples. Importing any of them loads scikit-learn."""
