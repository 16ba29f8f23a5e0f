"""The precisions of the matrix products in parsing. `--help` reads these, so no NumPy here."""

PRECISIONS = INT8, FLOAT32 = "int8", "float32"
