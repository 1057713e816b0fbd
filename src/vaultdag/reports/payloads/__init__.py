"""Results in the shapes that `--json` and the MCP server give. docs/formats.md describes them.

Each `serialize_*` function turns a result into a `TypedDict`, whose keys are printed in order.
The result types are imported only for type checking, so that a command loads no more than it uses.
"""
