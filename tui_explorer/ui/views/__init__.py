"""Pictures of immutable values, as lines of text. They know nothing of Textual or of themes."""
