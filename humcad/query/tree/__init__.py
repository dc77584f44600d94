"""The syntax tree of a query.

None in a field means "any". Directions are 1 for rising and -1 for falling, letters count from 0 for C, and
lengths are in crotchets.
"""

# ruff: noqa: F403
from humcad.query.tree.branches import *
from humcad.query.tree.conditions import *
from humcad.query.tree.leaves import *
from humcad.query.tree.node import *
