"""Exact arithmetic on a short expression. Nothing is evaluated as code, and every number is bounded."""

import ast
import decimal
import operator
import re
from collections.abc import Callable
from decimal import Decimal

from django.utils.translation import gettext as _

from config.errors import MailroomError

LENGTH_LIMIT = 500
DIGITS = 40

_CONTEXT = decimal.Context(
    prec=DIGITS,
    Emax=DIGITS - 1,
    Emin=-DIGITS,
    traps=[decimal.Overflow, decimal.Underflow, decimal.DivisionByZero, decimal.InvalidOperation],
)
_OPERATORS: dict[type[ast.operator], Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
}
_SIGNS = str.maketrans({"×": "*", "x": "*", "X": "*", "·": "*", "÷": "/", "−": "-", "^": "**"})


class CalculationError(MailroomError):
    pass


def calculate(expression: str) -> Decimal:
    """Understands + - * / ^, brackets and 15%. Decimals are written with a point."""
    if len(expression) > LENGTH_LIMIT:
        raise CalculationError(_("A calculation may have %(limit)s characters.") % {"limit": LENGTH_LIMIT})
    source = " ".join(expression.translate(_SIGNS).split())
    source = re.sub(r"([0-9.]+) ?%(?! ?[0-9(])", r"(\1/100)", source)
    source = re.sub(r"(?<![0-9.])0+(?=[0-9])", "", source)
    try:
        if not re.fullmatch(r"[0-9.+\-*/%() ]+", source):
            raise SyntaxError
        with decimal.localcontext(_CONTEXT):
            result = _value(ast.parse(source, mode="eval").body, source)
            return Decimal(int(result)) if result == result.to_integral_value() else result
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise CalculationError(_("Use only numbers like 12.5, brackets and + - * / ^ %.")) from error
    except (ZeroDivisionError, decimal.InvalidOperation) as error:
        raise CalculationError(_("That has no result, as when dividing by zero.")) from error
    except (decimal.Overflow, decimal.Underflow, OverflowError) as error:
        raise CalculationError(_("Numbers may have %(limit)s digits.") % {"limit": DIGITS}) from error


def _value(node: ast.expr, source: str) -> Decimal:
    match node:
        case ast.Constant(value=int() | float()):
            # From the text, because Python has already read 0.1 as a binary fraction.
            return +Decimal(source[node.col_offset : node.end_col_offset])
        case ast.UnaryOp(op=ast.USub()):
            return -_value(node.operand, source)
        case ast.UnaryOp(op=ast.UAdd()):
            return _value(node.operand, source)
        case ast.BinOp() if type(node.op) in _OPERATORS:
            return _OPERATORS[type(node.op)](_value(node.left, source), _value(node.right, source))
    raise SyntaxError
