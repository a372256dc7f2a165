"""A set of squares as one 128-bit integer, which compiled code can use with `&`, `|` and `<<`.

A quilt has 81 squares and numba's integers stop at 64 bits, but LLVM's do not. Records store such
a set as two int64 words, the low one first.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from .kernels import Array, kernel

Bits: TypeAlias = Any
"""A set of squares. It exists only in compiled code."""

WIDE, WORD = ir.IntType(128), ir.IntType(64)


class BitsType(types.Type):
    """What numba calls `Bits`."""


BITS = BitsType("Bits")


@register_model(BitsType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, WIDE)


def _define(functions: list[Any], result: Any, kinds: tuple[Any, ...], emit: Callable) -> None:
    """Teach numba an operator: `emit(builder, *operands)` writes its instructions."""

    def unary(operand: Any) -> Any:
        return result if (operand,) == kinds else None

    def binary(left: Any, right: Any) -> Any:
        return result if (left, types.unliteral(right)) == kinds else None

    for function in functions:
        type_callable(function)(lambda _: unary if len(kinds) == 1 else binary)
        lower_builtin(function, *kinds)(lambda _, builder, __, operands: emit(builder, *operands))


def _distance(builder: Any, places: Any) -> Any:
    return builder.and_(builder.zext(places, WIDE), WIDE(127))


_PAIR, _SHIFT = (BITS, BITS), (BITS, types.int64)
_define([operator.and_, operator.iand], BITS, _PAIR, lambda b, x, y: b.and_(x, y))
_define([operator.or_, operator.ior], BITS, _PAIR, lambda b, x, y: b.or_(x, y))
_define([operator.invert], BITS, (BITS,), lambda b, x: b.not_(x))
_define([operator.lshift], BITS, _SHIFT, lambda b, x, n: b.shl(x, _distance(b, n)))
_define([operator.rshift], BITS, _SHIFT, lambda b, x, n: b.lshr(x, _distance(b, n)))
_define([operator.lt], types.boolean, _PAIR, lambda b, x, y: b.icmp_unsigned("<", x, y))
_define([bool], types.boolean, (BITS,), lambda b, x: b.icmp_unsigned("!=", x, WIDE(0)))


@intrinsic
def join(typing_context: Any, low: Any, high: Any) -> Any:
    """`join(low, high)`: the set that two words stand for."""

    def emit(context: Any, builder: Any, signature: Any, words: Any) -> Any:
        low, high = (builder.zext(word, WIDE) for word in words)
        return builder.or_(low, builder.shl(high, WIDE(64)))

    return BITS(types.int64, types.int64), emit


def _measure(emit: Callable[[Any, Any], Any]) -> Any:
    @intrinsic
    def measure(typing_context: Any, bits: Any) -> Any:
        return types.int64(BITS), lambda _, b, __, given: b.trunc(emit(b, given[0]), WORD)

    return measure


low_word = _measure(lambda builder, bits: bits)
size = _measure(lambda builder, bits: builder.ctpop(bits))
"""`size(bits)`: how many squares a set has."""
lowest = _measure(lambda builder, bits: builder.cttz(bits, ir.IntType(1)(0)))
"""`lowest(bits)`: the number of a set's lowest bit."""
without_lowest = intrinsic(
    lambda _, bits: (BITS(BITS), lambda _, b, __, x: b.and_(x[0], b.sub(x[0], WIDE(1))))
)
"""`without_lowest(bits)`: the rest of the set."""


@kernel
def load_bits(words: Array) -> Bits:
    """The set in a record's pair of words."""
    return join(words[0], words[1])


@kernel
def store_bits(words: Array, bits: Bits) -> None:
    """Write a set into a record's pair of words."""
    words[0], words[1] = low_word(bits), low_word(bits >> 64)


def words_of(bits: int) -> tuple[int, int]:
    """A Python integer as the pair of signed words that records hold."""
    return (bits + 2**63) % 2**64 - 2**63, bits >> 64
