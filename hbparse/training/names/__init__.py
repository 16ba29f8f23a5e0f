"""Teaching a model names, once its parser is trained."""
