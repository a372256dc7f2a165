"""Trees of bids, as arrays of nodes: level by level, and a node's children side by side."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from gamelab.core.native.kernels import Array

from .cfr_kernels import NODE


def tree_of(bids: Array, children: Array) -> Array:
    """The nodes that have these last bids and these numbers of children."""
    nodes = np.zeros(len(bids), NODE)
    nodes["bid"] = bids
    nodes["children"] = children
    nodes["child"] = 1 + np.cumsum(nodes["children"]) - nodes["children"]
    nodes["parent"][1:] = np.repeat(np.arange(len(nodes)), nodes["children"])
    for depth, level in enumerate(levels(nodes)):
        nodes["mover"][level] = depth % 2
    return nodes


def levels(nodes: Array, top: int = 0) -> Iterator[Array]:
    """A node, its children, their children and so on."""
    first, last = top, top
    while first <= last:
        yield np.arange(first, last + 1)
        first = int(nodes["child"][first])
        last = int(nodes["child"][last] + nodes["children"][last]) - 1


def children_of(nodes: Array, at: int) -> Array:
    """The nodes that follow one."""
    return nodes["child"][at] + np.arange(nodes["children"][at])


def path_of(nodes: Array, bids: Sequence[int]) -> list[int]:
    """The root and the nodes of these bids, as far as the tree has them."""
    path = [0]
    for bid in bids:
        children = children_of(nodes, path[-1])
        found = children[nodes["bid"][children] == bid]
        if not len(found):
            break
        path.append(int(found[0]))
    return path


def grown(nodes: Array, parents: Array, bids: Array) -> tuple[Array, Array]:
    """The tree with a raise added at each of `parents`, and where each old node now lies."""
    parent = np.concatenate([nodes["parent"], parents])
    bid = np.concatenate([nodes["bid"], bids])
    place = np.full(len(bid), -1)
    place[0] = 0
    while (place < 0).any():
        level = np.flatnonzero((place < 0) & (place[parent] >= 0))
        level = level[np.lexsort((bid[level], place[parent[level]]))]
        place[level] = place.max() + 1 + np.arange(len(level))
    children = np.bincount(place[parent[1:]], minlength=len(bid))
    return tree_of(bid[np.argsort(place)], children), place[: len(nodes)]


def pruned(nodes: Array, kept: Array) -> Array:
    """The tree of the nodes that are `kept`, whose parents must be."""
    children = np.bincount(nodes["parent"][1:][kept[1:]], minlength=len(nodes))
    return tree_of(nodes["bid"][kept], children[kept])
