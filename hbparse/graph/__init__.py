"""Graph-based parsing (McDonald et al.): pure functions from score arrays to trees.

`scores[h, d]` is the score of the arc from h to d, or -inf if it is forbidden. Node 0 is ROOT
and words count from 1. A tree is an array of heads whose entry 0 is -1, and ROOT has exactly one
child. A decoder returns None if the forbidden arcs leave no such tree.
"""
