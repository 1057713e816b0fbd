"""Every function of the language, by its name and the type of value that it belongs to."""

from collections.abc import Callable
from functools import cache
from inspect import Parameter, signature

from vaultdag.expressions.functions import files, general, lists, numbers, strings, times
from vaultdag.expressions.values import Value

# It takes a `Caller`, then the value whose method it is, if any, and then its arguments.
Function = Callable[..., Value]

GLOBAL = "Global"
ANY = "Any"

# The other keys are the names that `name_type` gives.
FUNCTIONS: dict[str, dict[str, Function]] = {
    GLOBAL: {
        "date": times.make_date,
        "duration": times.make_duration,
        "escapeHTML": general.escape_html,
        "file": files.find_file,
        "html": general.display,
        "icon": general.display,
        "image": general.display,
        "link": files.make_link,
        "list": general.make_list,
        "max": general.find_largest,
        "min": general.find_smallest,
        "now": times.read_now,
        "number": general.make_number,
        "random": general.draw_random,
        "today": times.read_today,
    },
    ANY: {
        "isEmpty": general.check_empty,
        "isTruthy": general.check_truthy,
        "isType": general.check_type,
        "toString": general.format_value,
    },
    "String": {
        "contains": strings.contains,
        "containsAll": strings.contains_all,
        "containsAny": strings.contains_any,
        "endsWith": strings.ends_with,
        "lower": strings.lower,
        "repeat": strings.repeat,
        "replace": strings.replace,
        "reverse": strings.reverse,
        "slice": strings.take_slice,
        "split": strings.split,
        "startsWith": strings.starts_with,
        "title": strings.title,
        "trim": strings.trim,
    },
    "Number": {
        "abs": numbers.take_absolute,
        "ceil": numbers.round_up,
        "floor": numbers.round_down,
        "round": numbers.round_to_nearest,
        "toFixed": numbers.format_fixed,
    },
    "Date": {
        "date": times.drop_time,
        "format": times.format_date,
        "relative": times.describe_relative,
        "time": times.format_time,
    },
    "List": {
        "contains": lists.contains,
        "containsAll": lists.contains_all,
        "containsAny": lists.contains_any,
        "flat": lists.flatten,
        "join": lists.join,
        "max": general.find_largest,
        "mean": lists.find_mean,
        "median": lists.find_median,
        "min": general.find_smallest,
        "reverse": lists.reverse,
        "slice": lists.take_slice,
        "sort": lists.sort,
        "stddev": lists.find_standard_deviation,
        "sum": lists.add_up,
        "unique": lists.drop_repeats,
    },
    "Link": {"asFile": files.find_file, "linksTo": files.links_to},
    "File": {
        "asLink": files.make_link,
        "hasLink": files.has_link,
        "hasProperty": files.has_property,
        "hasTag": files.has_tag,
        "inFolder": files.is_in_folder,
    },
    "Object": {"keys": general.list_keys, "values": general.list_values},
    "RegExp": {"matches": strings.matches},
}

# These evaluate their own arguments, so the interpreter has them.
CONDITIONAL = "if"
LOOPS = ("filter", "map", "reduce")

GLOBAL_NAMES = frozenset({CONDITIONAL, *FUNCTIONS[GLOBAL]})
METHOD_NAMES = frozenset(LOOPS).union(
    *(functions for owner, functions in FUNCTIONS.items() if owner != GLOBAL)
)


@cache
def accepts(function: Function, count: int) -> bool:
    """Return whether a function can be called with this many values after its `Caller`."""
    _, *parameters = signature(function).parameters.values()
    named = [one for one in parameters if one.kind is not Parameter.VAR_POSITIONAL]
    required = [one for one in named if one.default is Parameter.empty]
    return len(required) <= count and (count <= len(named) or len(named) < len(parameters))
