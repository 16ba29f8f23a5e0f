"""The actions that build a given tree, with SWAP as late as possible (Nivre et al. 2009)."""

from collections import Counter
from collections.abc import Sequence

from hbparse.decoders.transitions.actions import SHIFT, SWAP, arc_action


def oracle(heads: Sequence[int], labels: Sequence[int]) -> list[int]:
    """`heads` are as in a CoNLL file. The result holds SWAP only if the tree is non-projective."""
    root = len(heads)
    head_of = [head - 1 if head else root for head in heads] + [-1]
    _, component = _derive(head_of, labels, list(range(root + 1)), list(range(root + 1)))
    actions, _ = _derive(head_of, labels, projective_order(head_of), component)
    return actions


def is_projective(heads: Sequence[int]) -> bool:
    root = len(heads)
    head_of = [head - 1 if head else root for head in heads] + [-1]
    return projective_order(head_of) == list(range(root + 1))


def projective_order(head_of: Sequence[int]) -> list[int]:
    """Each word's rank in an in-order walk of the forest; a head of -1 marks a tree's root."""
    children: list[list[int]] = [[] for _ in head_of]
    for word, head in enumerate(head_of):
        if head >= 0:
            children[head].append(word)
    rank, placed = [0] * len(head_of), 0
    agenda = [(word, False) for word in reversed(range(len(head_of))) if head_of[word] < 0]
    while agenda:
        word, opened = agenda.pop()
        if opened:
            rank[word] = placed
            placed += 1
        else:
            family = sorted([word, *children[word]], reverse=True)
            agenda += [(member, member == word) for member in family]
    return rank


def _derive(
    head_of: list[int], labels: Sequence[int], rank: list[int], component: list[int]
) -> tuple[list[int], list[int]]:
    """Parse as far as `rank` allows; also say which resulting subtree each word is in.

    With the words' own order as `rank` nothing is swapped, and those subtrees are the maximal
    projective components, within which the lazy oracle postpones SWAP.
    """
    stack: list[int] = []
    buffer = list(reversed(range(len(head_of))))
    missing_dependents = Counter(head_of)
    actions, attached = [], []
    while True:
        if len(stack) > 1:
            second, top = stack[-2:]
            left = head_of[second] == top and not missing_dependents[second]
            if left or (head_of[top] == second and not missing_dependents[top]):
                dependent = stack.pop(-2 if left else -1)
                missing_dependents[head_of[dependent]] -= 1
                attached.append(dependent)
                actions.append(arc_action(labels[dependent], left))
                continue
            if rank[top] < rank[second] and component[top] != component[buffer[-1]]:
                buffer.append(stack.pop(-2))
                actions.append(SWAP)
                continue
        if not buffer:
            break
        stack.append(buffer.pop())
        actions.append(SHIFT)
    subtree = list(range(len(head_of)))
    for word in reversed(attached):
        subtree[word] = subtree[head_of[word]]
    return actions, subtree
