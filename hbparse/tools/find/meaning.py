"""From a request's syntax tree to a `Request`, refusing whatever cannot be meant or is lacking."""

import re
from collections.abc import Iterable
from itertools import count
from typing import Any, NoReturn

from lark import Token, Tree

from hbparse import limits
from hbparse.io.conll.normal_form import composed
from hbparse.tools.find.request import Edge, Item, Node, Relation, Request, Test, Values
from hbparse.tools.find.syntax import lacking, mistake, parsed_request

_ENHANCED = "E:"
_OLD_NAMES = {"phon": "form", "cat": "upos", "pos": "upos or xpos"}
_LACKING_FEATURES = ("textform", "wordform", "__RAW_MISC__", "__id__", "__out__", "__in__")
_PROJECTIVITY = {"is_projective": True, "is_not_projective": False}
# By operator and by whether each side is an edge: the kind, and whether the sides change places.
_ORDERS = {
    ("<", False, False): ("adjoins", False),
    (">", False, False): ("adjoins", True),
    ("<<", False, False): ("precedes", False),
    (">>", False, False): ("precedes", True),
    ("<<", False, True): ("is_under", False),
    ("<<", True, True): ("is_covered", False),
    ("><", True, True): ("crosses", False),
    ("<>", True, True): ("is_disjoint", False),
}


def read_request(text: str) -> Request:
    return _Reader(text).request()


class _Reader:
    """Each kind of clause has a method of the same name as in the grammar."""

    def __init__(self, text: str) -> None:
        self._text, self._request, self._stars = text, Request(), count()
        self._item, self._regex_size = self._request.pattern, 0

    def request(self) -> Request:
        request, items = self._request, list(map(_tree, parsed_request(self._text).children))
        for clause in (c for item in items if item.data == "sentence_item" for c in item.children):
            self._global(_tree(clause))
        blocks = [item.children for item in items if item.data == "item"]
        self._read(clause for kind, *clauses in blocks if kind == "pattern" for clause in clauses)
        for kind, *clauses in blocks:
            if kind != "pattern":
                self._item = Item()
                (request.required if kind == "with" else request.forbidden).append(self._item)
                self._read(clauses)
        return request

    def _read(self, given: Iterable[Any]) -> None:
        """Nodes and edges first, since they declare the names that the other clauses use."""
        declaring = ("node", "edge", "named_edge", "dominance")
        for clause in sorted(given, key=lambda clause: clause.data not in declaring):
            getattr(self, f"_{clause.data}")(*clause.children)

    def _node(self, name: Token, *structures: Tree[Token]) -> None:
        tests = [[self._word_test(*_tree(t).children) for t in s.children] for s in structures]
        self._item.nodes.append(Node(self._declared(name), tests))

    def _edge(
        self, head: Token, arrow: Tree[Token], dependent: Token, name: str | None = None
    ) -> None:
        if head == dependent == "*":
            self._refuse(dependent, "expected a name, since only one end may be `*`")
        ends = [
            f"*{next(self._stars)}$" if e == "*" else self._declared(e) for e in (head, dependent)
        ]
        item = self._item
        if "*" in (head, dependent) and item is self._request.pattern:
            self._request.required.append(item := Item())  # it binds nothing, so it only filters
        item.names |= dict.fromkeys(ends)
        item.edges.append(Edge(ends[0], ends[1], *self._label_tests(arrow), name))

    def _named_edge(self, name: Token, head: Token, arrow: Tree[Token], dependent: Token) -> None:
        is_a_words = any(name in item.names for item in self._request.items)
        if name in (head, dependent) or is_a_words or self._is_edge(name):
            self._refuse(name, f"expected a new name for the edge, found {name}")
        self._edge(head, arrow, dependent, str(name))

    def _dominance(self, above: Token, below: Token) -> None:
        words = self._declared(above), self._declared(below)
        self._item.relations.append(Relation("dominates", *words))

    def _order(self, left: Token, operator: Token, right: Token) -> None:
        key = str(operator), self._is_edge(self._known(left)), self._is_edge(self._known(right))
        if key not in _ORDERS:
            usable = [f"`{usable[0]}`" for usable in _ORDERS if usable[1:] == key[1:]]
            self._refuse(operator, f"expected {' or '.join(usable) or 'the word before the edge'}")
        kind, is_reversed = _ORDERS[key]
        first, second = (right, left) if is_reversed else (left, right)
        self._item.relations.append(Relation(kind, str(first), str(second)))

    def _feature_value(self, name: Token, feature: Token, operator: Token, values: Any) -> None:
        test = self._word_test(feature, operator, values)
        self._item.nodes.append(Node(self._word(name), [[test]]))

    def _feature_absent(self, name: Token, feature: Token) -> None:
        test = Test(self._feature(feature), is_negated=True)
        self._item.nodes.append(Node(self._word(name), [[test]]))

    def _feature_pair(
        self, left: Token, one: Token, operator: Token, right: Token, other: Token
    ) -> None:
        if not (self._is_word(right) or self._is_edge(right)):
            self._refuse(right, f"expected a declared name, and {lacking('lexicons')}")
        if one == other == "label" and self._is_edge(left) and self._is_edge(right):
            relation = Relation("labels", str(left), str(right), self._equality(operator))
        elif one == other == "__id__" and operator in ("<", ">"):
            first, second = map(self._word, (left, right) if operator == "<" else (right, left))
            relation = Relation("precedes", first, second)
        else:
            features = self._feature(one), self._feature(other)
            words = self._word(left), self._word(right)
            relation = Relation("features", *words, self._equality(operator), features)
        self._item.relations.append(relation)

    def _distance(
        self, measure: Token, left: Token, right: Token, operator: Token, size: Token
    ) -> None:
        if measure not in ("length", "delta"):
            self._refuse(measure, f"expected `length` or `delta`, and {lacking(f'`{measure}`')}")
        if operator in ("<<", ">>", "><"):
            self._refuse(operator, "expected `=`, `<>`, `<`, `<=`, `>` or `>=`")
        words = self._word(left), self._word(right)
        self._item.relations.append(Relation(str(measure), *words, str(operator), int(size)))

    def _global(self, clause: Tree[Token]) -> None:
        first = clause.children[0]
        if len(clause.children) == 1 and str(first) in _PROJECTIVITY:
            self._request.is_projective.append(_PROJECTIVITY[str(first)])
        elif len(clause.children) == 1 and isinstance(first, Token) and first.startswith("is_"):
            self._refuse(first, lacking(f"`{first}`"))
        else:
            self._request.comments.append(self._test(*clause.children))

    def _test(self, *parts: Any) -> Test:
        """From `!name`, `name`, or a name, an operator and values."""
        if len(parts) < 3:
            return Test(str(parts[-1]), is_negated=len(parts) == 2)
        name, operator, values = parts
        if values.children == ["*"] and values.children[0].type == "STAR":
            if operator != "=":
                self._refuse(operator, f"expected `=`; for a missing feature, write !{name}")
            return Test(str(name))
        return Test(str(name), self._values(values.children), self._equality(operator) == "<>")

    def _word_test(self, *parts: Any) -> Test:
        name = parts[-1] if len(parts) < 3 else parts[0]
        return self._test(*parts)._replace(feature=self._feature(name))

    def _label_tests(self, arrow: Any) -> tuple[tuple[Test, ...], bool]:
        """And whether they are of an enhanced arc."""
        if arrow.children and arrow.children[0].data == "labels":
            return self._listed_labels(arrow.children[0].children)
        tests, is_enhanced = [], False
        for given in arrow.children:
            name, test = given.children[len(given.children) == 2], self._test(*given.children)
            if name == "enhanced" and test.accepts("yes") != test.accepts(None):
                is_enhanced = test.accepts("yes")
            elif name in ("1", "2"):
                tests.append(test)
            else:
                cause = lacking("other features of edges")
                self._refuse(name, f"expected `1`, `2` or `enhanced=yes`, and {cause}")
        return tuple(tests), is_enhanced

    def _listed_labels(self, given: list[Token]) -> tuple[tuple[Test, ...], bool]:
        labels = [label for label in given if label.type != "CARET"]
        starts = [re.sub('^(re"|"|/)', "", label).startswith(_ENHANCED) for label in labels]
        if any(starts) != all(starts):
            mixed = labels[starts.index(not starts[0])]
            self._refuse(mixed, lacking("mixing of basic and `E:` labels in one edge"))
        if starts[0]:
            labels = [label.update(value=label.replace(_ENHANCED, "", 1)) for label in labels]
        return (Test("label", self._values(labels), len(labels) < len(given)),), starts[0]

    def _values(self, given: list[Token]) -> Values:
        if given[0].type in ("REGEX", "PCRE"):
            from hbparse.tools.find.regexes import Regex  # most patterns have none

            try:
                expression = Regex(composed(given[0]), self._regex_size)
            except ValueError as error:
                self._refuse(given[0], f"expected a valid regular expression ({error})")
            self._regex_size += expression.size
            return expression
        texts = (
            re.sub(r'\\(["\\])', r"\1", v[1:-1]) if v.type == "STRING" else str(v) for v in given
        )
        return frozenset(form for text in texts for form in (text, composed(text)))

    def _feature(self, name: Token) -> str:
        if name in _LACKING_FEATURES:
            self._refuse(name, lacking(f"feature `{name}` here"))
        if name in _OLD_NAMES:
            self._refuse(name, f"expected {_OLD_NAMES[name]}, found {name}")
        return str(name)

    def _equality(self, operator: Token) -> str:
        if operator not in ("=", "<>"):
            self._refuse(operator, f"expected `=` or `<>`, and {lacking('ordering of values')}")
        return str(operator)

    def _declared(self, name: Token) -> str:
        if any(edge.name == name for edge in self._request.edges):
            self._refuse(name, f"expected a word's name, but {name} is an edge's")
        self._item.names[str(name)] = None
        if len(self._item.names) > limits.PATTERN_NAMES:
            self._refuse(name, f"this is over the limit of {limits.PATTERN_NAMES} names")
        return str(name)

    def _word(self, name: Token) -> str:
        if self._is_edge(self._known(name)):
            self._refuse(name, f"expected a word's name, and {lacking('features of edges here')}")
        return str(name)

    def _known(self, name: Token) -> str:
        if not (self._is_word(name) or self._is_edge(name)):
            if name == "meta":
                self._refuse(name, f"{lacking('`meta`')}; use global {{ key = value }}")
            self._refuse(name, f"expected a declared name; to declare this one, add {name} []")
        return str(name)

    def _is_word(self, name: str) -> bool:
        return name in self._item.names or name in self._request.pattern.names

    def _is_edge(self, name: str) -> bool:
        return any(edge.name == name for edge in self._item.edges + self._request.pattern.edges)

    def _refuse(self, token: Token, cause: str) -> NoReturn:
        raise mistake(self._text, token.start_pos or 0, cause)


def _tree(child: Any) -> Tree[Token]:
    assert isinstance(child, Tree)
    return child
