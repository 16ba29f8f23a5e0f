"""Split, encode, tag, parse, annotate: the one path that every entry point takes."""
