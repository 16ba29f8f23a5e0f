"""Edits of one sentence, as plain functions, and its faults against UD's basic rules."""
