"""Roughly how long a hard sentence of some length takes, in seconds of one core.

This only decides where a sentence is parsed and how many share a turn, so it need only be right
to a small factor. The constants are from `english` on text in random order.
"""

from hbparse.decoders.scheduling.registry import GraphDecoder
from hbparse.io.conll.sentence import Sentence
from hbparse.network.model.model import Model
from hbparse.pipeline.parse_options import ParseOptions
from hbparse.tools.server.jobs import Task

_WORD, _TRANSFORMER_WORD = 70e-6, 3e-3  # to read and tag it
_TRY = 12e-6  # for each word, and each unit of b
_WRITTEN_WORD, _DRAWN_WORD = 15e-6, 160e-6
_CHARACTER = 0.2e-6
_KEEPING_STEP, _CLIMBING_STEP = 2.5e-9, 0.5e-9
_CHART_STEP, _SWEEP_STEP, _GAP1_STEP = 10e-9, 3.5e-9, 350e-9


def expected_seconds(model: Model, task: Task, sentence: Sentence) -> float:
    options, words = task.options, len(sentence.words)
    lines = sentence.lines
    characters = sum(len(line) if isinstance(line, str) else len("".join(line)) for line in lines)
    reading = (words + 1) * (_TRANSFORMER_WORD if model.transformer else _WORD)
    writing = options.tree_count * (len(lines) * _WRITTEN_WORD + characters * _CHARACTER)
    drawing = task.pictures * (words * _DRAWN_WORD + characters * _CHARACTER)
    if not (task.parses or task.pictures):
        return reading + writing
    if isinstance(options.method, GraphDecoder):
        return reading + _by_graph(model, options, words) + writing + drawing
    return reading + _by_transitions(options, words) + writing + drawing


def _by_transitions(options: ParseOptions, words: int) -> float:
    seconds = words * (1 + words / 60) * _TRY
    if options.keep_heads:  # arcs that cross can take a SWAP for every pair of words
        seconds += words**4 * _KEEPING_STEP
    return seconds * options.width * (3 if options.grammar or options.at_most_one else 1)


def _by_graph(model: Model, options: ParseOptions, words: int) -> float:
    method, has_grandparents = options.method, bool(model.architecture.grandparent_size)
    seconds = words**3 * _CHART_STEP * (3 if options.grammar or options.at_most_one else 1)
    if method.is_solver and (options.at_most_one or has_grandparents):
        return seconds + options.time_limit
    if "arity_weight" in method.reads:  # these climb from a first tree
        seconds += words**4 * _CLIMBING_STEP
    if "sweeps" in method.reads:
        seconds += options.sweeps * words**2 * (words + 100) * _SWEEP_STEP
    if "max_work" in method.reads:
        seconds += min(options.max_work, words**5 / 40) * _GAP1_STEP
    return seconds * (4 if has_grandparents else 1)
