"""Checks formulas as a rule is read, so that none can fail or run long when dice are thrown."""

import ast
import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from math import prod

from rules.dice import Shape
from rules.roll_rules.formula import (
    ADDED,
    BEATS,
    FUNCTIONS,
    OPERATORS,
    WORDS,
    Formula,
    Measure,
    Sort,
    Type,
)
from rules.roll_rules.limits import (
    MAX_DICE,
    MAX_MEASURES,
    MAX_NUMBER,
    MAX_RESULT,
    MAX_TERMS,
    MAX_THROWS,
)
from rules.roll_rules.measures import FOLDS, IN_ORDER, KEEPS, Fold, keeping
from rules.roll_rules.rule import DICE

Scope = Mapping[str, Type]
Checked = tuple[ast.expr, Type]

TRUTH = Type(Sort.TRUTH)

AS_TYPED = str.maketrans(
    {
        "\N{LEFT SINGLE QUOTATION MARK}": "'",
        "\N{RIGHT SINGLE QUOTATION MARK}": "'",
        "\N{LEFT DOUBLE QUOTATION MARK}": '"',
        "\N{RIGHT DOUBLE QUOTATION MARK}": '"',
        "\N{MINUS SIGN}": "-",
        "\N{EN DASH}": "-",
        "\N{MULTIPLICATION SIGN}": "*",
        "\N{GREATER-THAN OR EQUAL TO}": ">=",
        "\N{LESS-THAN OR EQUAL TO}": "<=",
        "\N{NOT EQUAL TO}": "!=",
    }
)
COMPARE = "compare with ==, as in value == 6"
SYNTAX_CURES = (
    (r"=[<>]", "write >= or <=, with the = last"),
    (r"(?<![=!<>])=(?!=)", COMPARE),
    (r"&|\||!(?!=)", "write the words and, or and not"),
)


class FormulaError(Exception):
    """Its text names the cause and the cure."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """The cure for a word that is not among those known."""
    known = list(known)
    if close := difflib.get_close_matches(word.casefold(), known, n=1):
        return f"write {close[0]}, if that is what you mean"
    return f"use one of {', '.join(known)}" if known else "remove it"


class Checker:
    """Checks the formulas of one rule, and gathers the measures that they take of the dice."""

    def __init__(
        self,
        given: Scope,
        faces: tuple[str, ...] = (),
        throws: tuple[str, ...] = (),
        words: Mapping[str, int] | None = None,
    ) -> None:
        """`given` is what is known before the throw. `faces` are all there can be, or none.
        `words` stand for numbers."""
        self.words = {**WORDS, **(words or {})}
        self.most_throws = MAX_THROWS if len(throws) > 1 else 1
        self.die_scope = {
            "value": Type(Sort.WHOLE, MAX_NUMBER),
            "face": Type(Sort.TEXT, choices=faces),
            "color": Type(Sort.TEXT),
            "kind": Type(Sort.TEXT),
            "shape": Type(Sort.TEXT, choices=tuple(Shape)),
            "throw": Type(Sort.TEXT, choices=throws),
            "latest": TRUTH,
            **given,
        }
        self.measures: dict[str, Measure] = {}
        self.sums: dict[str, Formula] = {}
        self.named: dict[str, set[str]] = {"face": set(), "color": set()}
        """The faces and colors that formulas ask about."""

    def condition(self, text: str, scope: Scope) -> Formula:
        return Formula(self._condition(_parse(text), scope), TRUTH)

    def tally(self, text: str, scope: Scope) -> Formula:
        """A whole number, or a yes or no."""
        tree, found = self._number(_parse(text), scope)
        if found.sort is Sort.FRACTION:
            raise FormulaError(f"{text} may be a fraction: round it with floor(…) or ceil(…)")
        return Formula(tree, found)

    def _check(self, node: ast.expr, scope: Scope) -> Checked:
        checked = self._check_parts(node, scope)
        if checked[1].largest > MAX_RESULT:
            raise FormulaError(f"{ast.unparse(node)} could pass {MAX_RESULT:,}: multiply less")
        return checked

    def _check_parts(self, node: ast.expr, scope: Scope) -> Checked:
        match node:
            case ast.Constant(value=int(number)):
                return node, Type(Sort.WHOLE, abs(number))
            case ast.Constant(value=str()):
                return node, Type(Sort.TEXT)
            case ast.Constant(value=float()):
                raise FormulaError("decimals are not exact: write a fraction, such as 1 / 2")
            case ast.Name(id=name):
                return self._name(name, scope)
            case ast.UnaryOp(op=ast.Not()):
                return ast.UnaryOp(node.op, self._condition(node.operand, scope)), TRUTH
            case ast.UnaryOp(op=op) if type(op) in OPERATORS:
                operand, found = self._number(node.operand, scope)
                return ast.UnaryOp(op, operand), _number_type([found], found.largest)
            case ast.BinOp(op=op) if type(op) in OPERATORS:
                return self._arithmetic(node, scope)
            case ast.BoolOp():
                values = [self._condition(value, scope) for value in node.values]
                return ast.BoolOp(node.op, values), TRUTH
            case ast.Compare(ops=ops) if all(type(op) in OPERATORS for op in ops):
                return self._comparison(node, scope), TRUTH
            case ast.IfExp():
                (body, a), (orelse, b) = (self._number(x, scope) for x in (node.body, node.orelse))
                either = a if a == b else _number_type([a, b], max(a.largest, b.largest))
                return ast.IfExp(self._condition(node.test, scope), body, orelse), either
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                return self._call(name, node.args, scope)
            case ast.Call(func=ast.Name()):
                raise FormulaError(f"{ast.unparse(node)} has a single =: {COMPARE}")
        raise FormulaError(
            f"{ast.unparse(node)} cannot be used in a formula: keep to numbers, names, + - * /, "
            "== != < <= > >=, and, or, not, and functions such as count(value == 6)"
        )

    def _name(self, name: str, scope: Scope) -> Checked:
        if name in scope:
            return ast.Name(name), scope[name]
        if name in self.words:
            word = self.words[name]
            return ast.Constant(word), TRUTH if isinstance(word, bool) else Type(Sort.WHOLE, word)
        if scope is self.die_scope:
            raise FormulaError(
                f"a die has nothing called {name}: {suggestion(name, scope)}, "
                f"or put a face or color in quotes, as in '{name}'"
            )
        if name == DICE:
            return self._call("count", [], scope)
        if name in self.die_scope:
            raise FormulaError(f"{name} is about one die: use it inside count(…), sum(…) or such")
        if name in FOLDS:
            raise FormulaError(f"{name} needs brackets: write {name}()")
        cure = suggestion(name, [*scope, DICE])
        raise FormulaError(f"{name} is neither an input nor an earlier tally: {cure}")

    def _condition(self, node: ast.expr, scope: Scope) -> ast.expr:
        tree, found = self._check(node, scope)
        if found.sort is not Sort.TRUTH:
            raise FormulaError(
                f"{ast.unparse(node)} is {found.sort.value}, where a yes or no is needed: "
                "write a whole comparison, as in value == 5 or value == 6"
            )
        return tree

    def _number(self, node: ast.expr, scope: Scope) -> Checked:
        tree, found = self._check(node, scope)
        if found.sort is Sort.TEXT:
            raise FormulaError(
                f"{ast.unparse(node)} is a name, where a number is needed: "
                "compare it, as in count(face == 'skull')"
            )
        return tree, found

    def _arithmetic(self, node: ast.BinOp, scope: Scope) -> Checked:
        (left, a), (right, b) = (self._number(side, scope) for side in (node.left, node.right))
        tree, sizes = ast.BinOp(left, node.op, right), [a.largest, b.largest]
        if isinstance(node.op, ast.Add | ast.Sub):
            return tree, _number_type([a, b], sum(sizes))
        if isinstance(node.op, ast.Mult):
            return tree, _number_type([a, b], prod(sizes))
        if b.sort is Sort.FRACTION:
            raise FormulaError(f"{ast.unparse(node)} divides by a fraction: multiply instead")
        if isinstance(node.op, ast.Mod):
            return tree, _number_type([a], b.largest)
        return tree, Type(Sort.FRACTION if isinstance(node.op, ast.Div) else Sort.WHOLE, a.largest)

    def _comparison(self, node: ast.Compare, scope: Scope) -> ast.expr:
        first = left = self._check(node.left, scope)
        sides: list[ast.expr] = []
        for op, side in zip(node.ops, node.comparators, strict=True):
            if not isinstance(op, ast.In | ast.NotIn):
                right = self._check(side, scope)
                self._compare(left, right, by_size=not isinstance(op, ast.Eq | ast.NotEq))
                sides.append(right[0])
                left = right
            elif isinstance(side, ast.Tuple | ast.List) and len(node.ops) == 1:
                choices = [self._check(choice, scope) for choice in side.elts]
                for choice in choices:
                    self._compare(left, choice, by_size=False)
                sides.append(ast.Tuple([tree for tree, _ in choices]))
            else:
                raise FormulaError("in needs a list after it: write it as in value in [5, 6]")
        return ast.Compare(first[0], node.ops, sides)

    def _compare(self, a: Checked, b: Checked, *, by_size: bool) -> None:
        names = [side for side in (a, b) if side[1].sort is Sort.TEXT]
        if len(names) == 1 or (names and by_size):
            raise FormulaError(
                f"{ast.unparse(a[0])} and {ast.unparse(b[0])} cannot be compared so: "
                "numbers go as in value >= 5, and names as in face == 'skull'"
            )
        for (tree, found), (other, _) in ((a, b), (b, a)):
            if isinstance(other, ast.Constant) and isinstance(name := other.value, str):
                if found.choices and name not in found.choices:
                    cure = suggestion(name, found.choices)
                    raise FormulaError(f"{ast.unparse(tree)} is never '{name}': {cure}")
                if isinstance(tree, ast.Name) and tree.id in self.named:
                    self.named[tree.id].add(name)

    def _call(self, name: str, arguments: list[ast.expr], scope: Scope) -> Checked:
        key = ast.unparse(ast.Call(ast.Name(name), arguments, []))
        known = [*FOLDS, *KEEPS, BEATS, ADDED, *FUNCTIONS]
        if name not in known:
            raise FormulaError(f"there is no function {name}: {suggestion(name, known)}")
        if name in FUNCTIONS:
            return self._function(name, arguments, scope)
        if scope is self.die_scope:
            raise FormulaError(
                f"{key} is about all the dice, and here only one is looked at: "
                "use its value, face, color, kind or shape"
            )
        if name == ADDED:
            return self._added(key, arguments, scope)
        return self._beats(key, arguments) if name == BEATS else self._of_dice(name, key, arguments)

    def _function(self, name: str, arguments: list[ast.expr], scope: Scope) -> Checked:
        takes_several = name in ("min", "max")
        if not arguments or (len(arguments) > 1) != takes_several:
            raise FormulaError(
                f"{name} takes two or more numbers: for the dice, use highest() or lowest()"
                if takes_several
                else f"{name} takes one number: write it as in {name}(sum() / 2)"
            )
        trees, types = zip(*(self._number(one, scope) for one in arguments), strict=True)
        largest = max(found.largest for found in types)
        found = _number_type([] if name in ("floor", "ceil") else types, largest)
        return ast.Call(ast.Name(name), list(trees), []), found

    def _added(self, key: str, arguments: list[ast.expr], scope: Scope) -> Checked:
        if len(arguments) != 1:
            raise FormulaError(f"{key} takes one number: write it as in added(highest(latest))")
        latest, found = self._number(arguments[0], scope)
        tree = ast.BinOp(ast.Name(key), ast.Add(), latest)
        self.sums[key] = Formula(tree, _number_type([found], self.most_throws * found.largest))
        self._require_few_measures()
        return tree, self.sums[key].type

    def _beats(self, key: str, arguments: list[ast.expr]) -> Checked:
        if len(arguments) != 2:
            raise FormulaError(
                f"{key} needs two sides: write it as in beats(color == 'red', color == 'blue')"
            )
        sides = [self._measure(f"side({ast.unparse(one)})", IN_ORDER, [one]) for one in arguments]
        return ast.Call(ast.Name(BEATS), sides, []), Type(Sort.WHOLE, MAX_DICE)

    def _of_dice(self, name: str, key: str, arguments: list[ast.expr]) -> Checked:
        match arguments:
            case [ast.Constant(value=int(most)), *arguments] if name in KEEPS and most > 0:
                fold = keeping(most, highest=KEEPS[name])
            case _ if name in KEEPS:
                raise FormulaError(f"{name} needs a number of dice: write it as in {name}(2)")
            case _:
                fold = FOLDS[name]
        if len(arguments) > 1 or key == f"{name}(value)":
            raise FormulaError(
                f"{key} should only say which dice to look at: write {name}() for all of them, "
                f"or a condition, as in {name}(color == 'red' and value > 3)"
            )
        each = MAX_NUMBER if fold.scores in ("value", "amount") else 1
        largest = self.most_throws * MAX_DICE * each
        return self._measure(key, fold, arguments), Type(Sort.WHOLE, largest)

    def _measure(self, key: str, fold: Fold, conditions: list[ast.expr]) -> ast.expr:
        among = [Formula(self._condition(one, self.die_scope), TRUTH) for one in conditions]
        self.measures[key] = Measure(fold, *among)
        self._require_few_measures()
        return ast.Name(key)

    def _require_few_measures(self) -> None:
        if len(self.measures) + len(self.sums) > MAX_MEASURES:
            raise FormulaError(
                f"a rule looks at its dice in at most {MAX_MEASURES} ways: use fewer"
            )


def _number_type(parts: Iterable[Type], largest: int) -> Type:
    exact = all(part.sort is not Sort.FRACTION for part in parts)
    return Type(Sort.WHOLE if exact else Sort.FRACTION, largest)


def _parse(text: str) -> ast.expr:
    plain = " ".join(unicodedata.normalize("NFKC", text).translate(AS_TYPED).casefold().split())
    try:
        tree = ast.parse(plain, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        cures = (cure for pattern, cure in SYNTAX_CURES if re.search(pattern, plain))
        cure = next(cures, "check its brackets and quotes, as in count(color == 'red') >= 2")
        raise FormulaError(f"this formula cannot be read: {cure}") from None
    if sum(isinstance(node, ast.expr) for node in ast.walk(tree)) > MAX_TERMS:
        raise FormulaError(f"a formula has at most {MAX_TERMS} parts: move some into a tally")
    return tree
