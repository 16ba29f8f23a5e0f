"""Graph-based parsing (McDonald et al.): pure functions from score arrays to trees.

Node 0 is ROOT, and words count from 1. `scores` is (nodes, nodes): `scores[h, d]` is the score of
the arc from h to d, or -inf if it is forbidden. A tree is `heads`, (nodes,), whose entry 0 is -1,
and ROOT has exactly one child. A decoder returns None if the forbidden arcs leave no such tree.
"""
