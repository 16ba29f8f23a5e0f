"""The names and shapes of layers' weights. Matrices are (outputs, inputs)."""

Shapes = dict[str, tuple[int, ...]]
# In a multilingual model, each treebank adds a vector of its own to these layers' biases.
OFFSET_LAYERS = ("token", "tagger", "state", "label.dependent")
OFFSETS = ".offsets.table"


def offsets_name(layer: str) -> str:
    return layer + OFFSETS


def dense_shapes(name: str, outputs: int, inputs: int) -> Shapes:
    return {f"{name}.weight": (outputs, inputs), f"{name}.bias": (outputs,)}


def lstm_shapes(name: str, layers: int, size: int, inputs: int) -> Shapes:
    """Gates are DyNet's: input, forget, output, candidate, with 1 added to the forget bias."""
    shapes: Shapes = {}
    for layer in range(layers):
        shapes |= dense_shapes(f"{name}.{layer}", 4 * size, size if layer else inputs)
        shapes[f"{name}.{layer}.recurrent"] = (4 * size, size)
    return shapes


def bilstm_shapes(layers: int, size: int, inputs: int) -> Shapes:
    shapes: Shapes = {}
    for layer in range(layers):
        for direction in ("forwards", "backwards"):
            shapes |= lstm_shapes(f"{direction}{layer}", 1, size, 2 * size if layer else inputs)
    return shapes
