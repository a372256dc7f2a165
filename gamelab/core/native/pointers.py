"""Calling kernels by their address.

This lets one compiled loop play every game and agent without knowing their record types, which
numba passes as plain pointers. Its own `FunctionType` arguments would do the same, but cost tens of
microseconds each time that Python enters the loop, which a Python agent does at every move.
"""

from __future__ import annotations

import functools
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .chance import STREAM
from .kernels import Choice

# The arguments of kernels that are not records.
CODE = types.int64
CODES = types.int64[::1]
VALUES = types.float64[::1]
TABLE = types.float64[:, ::1]
WEIGHTS = types.float32[::1]
CHOICE = types.NamedTuple((CODES, VALUES, WEIGHTS, numba.from_dtype(STREAM)), Choice)


def data_address(buffer: Any) -> int:
    """Where a record, an array or some bytes lie."""
    return np.frombuffer(buffer, np.uint8).ctypes.data


def address_of(function: Any, arguments: tuple[Any, ...], returns_number: bool) -> int:
    """Compile a kernel for these types, a dtype standing for a record, and say where it is."""
    arguments = tuple(numba.from_dtype(a) if isinstance(a, np.dtype) else a for a in arguments)
    if arguments not in function.overloads:
        function.compile(arguments)
    compiled = function.overloads[arguments]
    result = compiled.signature.return_type
    expected = types.int64 if returns_number else types.none
    if types.unliteral(result) != expected:
        raise TypeError(f"the kernel {function.__name__} must return {expected}, not {result}")
    return compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)


@functools.cache
def rule_addresses(kernels: Any, rules_type: np.dtype[Any]) -> dict[str, int]:
    """Where each of a game's five kernels is."""
    both = rules_type, kernels.state
    return {
        "start": address_of(kernels.start, both, False),
        "roll": address_of(kernels.roll, (*both, CODES), False),
        "moves": address_of(kernels.moves, (*both, CODES), True),
        "apply": address_of(kernels.apply, (*both, CODE), False),
        "outcome": address_of(kernels.outcome, (*both, TABLE), False),
    }


@intrinsic
def pointer(typing_context: Any, address: Any) -> Any:
    """An address as a pointer."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(types.voidptr))

    return types.voidptr(types.intp), build


def _caller(result: Any) -> Any:
    @intrinsic
    def call(typing_context: Any, address: Any, arguments: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            convention, kinds = context.call_conv, tuple(arguments)
            function_type = convention.get_function_type(result, kinds)
            function = builder.inttoptr(given[0], function_type.as_pointer())
            values = cgutils.unpack_tuple(builder, given[1])
            status, value = convention.call_function(builder, function, result, kinds, values)
            with cgutils.if_unlikely(builder, status.is_error):
                convention.return_status_propagate(builder, status)
            return value

        return result(types.intp, arguments), build

    return call


call = _caller(types.none)
"""`call(address, arguments)` runs a kernel that returns nothing. Its exceptions pass through."""
ask = _caller(types.int64)
"""`ask(address, arguments)` runs a kernel that returns a whole number."""
