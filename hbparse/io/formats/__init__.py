"""The formats that are read and written: a file for each, and a line in `registry.py`."""
