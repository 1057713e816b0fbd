"""Working out the value of an expression for one file."""

from collections.abc import Mapping

from vaultdag.expressions.conversion import is_truthy, to_text
from vaultdag.expressions.dates import scale
from vaultdag.expressions.errors import EvaluationError, ExpressionError, RunawayError
from vaultdag.expressions.functions.arguments import Caller
from vaultdag.expressions.functions.table import (
    ANY,
    CONDITIONAL,
    FUNCTIONS,
    GLOBAL,
    LOOPS,
    METHOD_NAMES,
    Function,
    accepts,
)
from vaultdag.expressions.limits import Budget
from vaultdag.expressions.members import get_member, read_properties
from vaultdag.expressions.nodes import (
    Binary,
    Call,
    ListLiteral,
    Literal,
    Member,
    Name,
    Node,
    RegexLiteral,
    Subscript,
    Unary,
)
from vaultdag.expressions.operators import apply_operator
from vaultdag.expressions.parser import parse
from vaultdag.expressions.values import (
    Duration,
    File,
    Link,
    Regex,
    This,
    Value,
    Vault,
    name_type,
)


class Interpreter:
    """Evaluates expressions for the files of one vault, within one budget of work.

    `formulas` has the source of each `formula.name`, and `this` is the path of the note that
    embeds the query, if there is one.
    """

    def __init__(
        self, vault: Vault, *, formulas: Mapping[str, str] | None = None, this: str | None = None
    ) -> None:
        self.vault = vault
        self.formulas = formulas or {}
        self.this = None if this is None else This(this)
        self.budget = Budget()

    def evaluate(self, expression: Node, path: str) -> Value:
        """Return an expression's value for a file.

        Raise EvaluationError if it has none, and RunawayError if it takes too much work.
        """
        self.budget.start_file()
        try:
            return _Row(self, path).evaluate(expression)
        except RecursionError:
            raise RunawayError("its formulas or its values are nested too deeply") from None


class _Row:
    """The evaluation of expressions for one file."""

    def __init__(self, interpreter: Interpreter, path: str) -> None:
        self._interpreter = interpreter
        self._vault = interpreter.vault
        self._budget = interpreter.budget
        self._path = path
        self._variables: dict[str, Value] = {}  # `value`, `index` and `acc`, inside a loop
        self._formula_values: dict[str, Value] = {}
        self._unfinished_formulas: set[str] = set()

    def evaluate(self, node: Node) -> Value:
        """Return a node's value. An error is given the offset of the innermost node that failed."""
        self._budget.spend(1)
        try:
            return self._evaluate_by_type(node)
        except (ArithmeticError, ValueError, OSError):  # such as a date past the year 9999
            raise EvaluationError("The result is out of range", node.start) from None
        except ExpressionError as error:
            if error.offset is None:
                error.offset = node.name_start if isinstance(node, Call) else node.start
            raise

    def _evaluate_by_type(self, node: Node) -> Value:
        """Return a node's value, in the way that its type calls for."""
        match node:
            case Literal():
                return node.value
            case Name():
                return self._look_up(node.name)
            case Binary():
                return self._evaluate_binary(node)
            case Call():
                return self._evaluate_call(node)
            case Member():
                return self._get_member(node.owner, node.name)
            case Subscript():
                return self._get_member(node.owner, self.evaluate(node.key))
            case Unary():
                return self._evaluate_unary(node)
            case ListLiteral():
                return self._charge([self.evaluate(item) for item in node.items])
            case RegexLiteral():
                return Regex(node.source, node.flags)

    def _charge(self, value: Value) -> Value:
        """Count the work of having made a value, and return it."""
        self._budget.spend_on(value)
        return value

    def _look_up(self, name: str) -> Value:
        """Return the value of a bare name."""
        if name in self._variables:
            return self._charge(self._variables[name])
        if name == "file":
            return File(self._path)
        if name == "this":
            return self._interpreter.this
        if name == "note":
            return self._charge(read_properties(self._vault, self._path))
        return self._charge(self._vault.get_property(self._path, name))

    def _get_member(self, owner_node: Node, key: Value) -> Value:
        """Return `owner.key` or `owner[key]`."""
        match owner_node:
            case Name(name="note"):
                return self._charge(self._vault.get_property(self._path, to_text(key)))
            case Name(name="formula"):
                return self._charge(self._evaluate_formula(to_text(key)))
            case Member(owner=Name(name="this"), name="formula") if self._interpreter.this:
                row = _Row(self._interpreter, self._interpreter.this.path)
                return row._evaluate_formula(to_text(key))
        owner = self.evaluate(owner_node)
        if isinstance(owner, This) and key == "note":
            return self._charge(read_properties(self._vault, owner.path))
        if isinstance(owner, This) and key != "file":
            return self._charge(self._vault.get_property(owner.path, to_text(key)))
        return self._charge(get_member(owner, key, self._vault))

    def _evaluate_formula(self, name: str) -> Value:
        """Return a formula's value for this file, working it out only once."""
        if name in self._formula_values:
            return self._formula_values[name]
        if name not in self._interpreter.formulas:
            raise EvaluationError(f'Cannot find formula "{name}"')
        if name in self._unfinished_formulas:
            raise EvaluationError(f'The formula "{name}" depends on itself')
        outer_variables = self._variables
        self._variables = {}
        self._unfinished_formulas.add(name)
        try:
            self._formula_values[name] = self.evaluate(parse(self._interpreter.formulas[name]))
        except RunawayError:
            raise
        except ExpressionError as error:  # Its offset is in the formula, and not in this source.
            raise EvaluationError(str(error)) from None
        finally:
            self._variables = outer_variables
            self._unfinished_formulas.remove(name)
        return self._formula_values[name]

    def _evaluate_unary(self, node: Unary) -> Value:
        operand = self.evaluate(node.operand)
        if node.operator == "!":
            return not is_truthy(operand)
        if isinstance(operand, Duration):
            return scale(operand, -1)
        return apply_operator("-", 0.0, operand, self._vault)

    def _evaluate_binary(self, node: Binary) -> Value:
        left = self.evaluate(node.left)
        if node.operator == "&&":
            return is_truthy(left) and is_truthy(self.evaluate(node.right))
        if node.operator == "||":
            return is_truthy(left) or is_truthy(self.evaluate(node.right))
        right = self.evaluate(node.right)
        return self._charge(apply_operator(node.operator, left, right, self._vault))

    def _evaluate_call(self, node: Call) -> Value:
        """Return the result of a global function or a method. Most methods of null give null."""
        if node.owner is None:
            if node.name == CONDITIONAL:
                return self._evaluate_conditional(node)
            if node.name not in FUNCTIONS[GLOBAL]:
                raise EvaluationError(f'Cannot find function "{node.name}"')
            return self._call(FUNCTIONS[GLOBAL][node.name], node)

        owner = self.evaluate(node.owner)
        if node.name in FUNCTIONS[ANY]:
            return self._call(FUNCTIONS[ANY][node.name], node, owner)
        if owner is None and node.name in METHOD_NAMES:
            return None
        if isinstance(owner, list) and node.name in LOOPS:
            return self._evaluate_loop(node, owner)
        methods = FUNCTIONS.get(name_type(owner), {})
        if node.name in methods:
            return self._call(methods[node.name], node, owner)
        if isinstance(owner, Link):
            return self._call_on_link(node, owner)
        raise EvaluationError(f'Cannot find function "{node.name}" on type {name_type(owner)}')

    def _call_on_link(self, node: Call, link: Link) -> Value:
        """Call a string's method on a link's target.

        A link also contains whatever it equals, since a property that is often a list of links,
        and is searched as one, may hold a single link.
        """
        if node.name not in FUNCTIONS["String"]:
            raise EvaluationError(f'Cannot find function "{node.name}" on type Link')
        is_search = node.name.startswith("contains")
        if is_search and not any(isinstance(self.evaluate(one), str) for one in node.arguments):
            return self._call(FUNCTIONS["List"][node.name], node, [link])
        return self._call(FUNCTIONS["String"][node.name], node, link.text)

    def _call(self, function: Function, node: Call, *owner: Value) -> Value:
        """Call a function with a call's arguments, after the value whose method it is, if any."""
        arguments = [*owner, *(self.evaluate(argument) for argument in node.arguments)]
        if not accepts(function, len(arguments)):
            raise _make_count_error(node)
        caller = Caller(self._vault, self._path)
        if Regex not in map(type, arguments):
            return self._charge(function(caller, *arguments))
        with self._budget.timing_regex():
            return self._charge(function(caller, *arguments))

    def _evaluate_conditional(self, node: Call) -> Value:
        """Return `if(condition, a, b)`, evaluating only the branch that is chosen."""
        if len(node.arguments) not in (2, 3):
            raise _make_count_error(node)
        condition, if_true, *if_false = node.arguments
        if is_truthy(self.evaluate(condition)):
            return self.evaluate(if_true)
        return self.evaluate(if_false[0]) if if_false else None

    def _evaluate_loop(self, node: Call, items: list[Value]) -> Value:
        """Return the result of `filter`, `map` or `reduce`."""
        if node.name == "reduce" and len(node.arguments) in (1, 2):
            body, *initial = node.arguments
            total = self.evaluate(initial[0]) if initial else None
            for index, item in enumerate(items):
                total = self._evaluate_with(body, value=item, index=float(index), acc=total)
            return total
        if len(node.arguments) != 1:
            raise _make_count_error(node)
        results = [
            self._evaluate_with(node.arguments[0], value=item, index=float(index))
            for index, item in enumerate(items)
        ]
        if node.name == "map":
            return results
        return [item for item, result in zip(items, results, strict=True) if is_truthy(result)]

    def _evaluate_with(self, body: Node, **variables: Value) -> Value:
        """Return the value of a loop's body, with some variables set."""
        outer_variables = self._variables
        self._variables = outer_variables | variables
        try:
            return self.evaluate(body)
        finally:
            self._variables = outer_variables


def _make_count_error(node: Call) -> EvaluationError:
    """Return the error for a call with too few or too many arguments."""
    return EvaluationError(f'"{node.name}" cannot take {len(node.arguments)} arguments')
