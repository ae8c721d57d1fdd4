"""Reads Python source, and prints its `shape` or its `slips`: the kinds that lib/slips.js has."""

import ast
import json
import re
import sys

ORDERS = ["<", "<=", ">", ">="]
COMPARISONS = [ORDERS, ["==", "!="], ["is", "is not"], ["in", "not in"]]
ARITHMETIC = [["+", "-", "*", "/", "//", "%"]]
TOKEN = re.compile(r"is not|not in|[a-z]+|[-+*/%<>=!&|^@]+")


class Source:
    def __init__(self, text):
        self.text = text
        self.lines = text.split("\n")
        self.nodes = list(ast.walk(ast.parse(text)))
        for node in self.nodes:
            for child in ast.iter_child_nodes(node):
                child.parent = node

    def offset(self, line, column):
        above = sum(len(text) + 1 for text in self.lines[: line - 1])
        return above + len(self.lines[line - 1].encode()[:column].decode())

    def span(self, node):
        return (
            self.offset(node.lineno, node.col_offset),
            self.offset(node.end_lineno, node.end_col_offset),
        )

    def text_of(self, node):
        return self.text[slice(*self.span(node))]

    def edit(self, span, text):
        """JavaScript counts UTF-16 units."""
        start, end = (len(self.text[:at].encode("utf-16-le")) // 2 for at in span)
        return {"start": start, "end": end, "text": text}

    def replacements(self, node, texts):
        return [[self.edit(self.span(node), text)] for text in texts]

    def exchange(self, a, b):
        return [self.edit(self.span(a), self.text_of(b)), self.edit(self.span(b), self.text_of(a))]

    def token(self, left, right):
        return TOKEN.search(self.text, self.span(left)[1], self.span(right)[0])

    def confusions(self, left, right, groups):
        token = self.token(left, right)
        group = next((group for group in groups if token and token[0] in group), [])
        return [[self.edit(token.span(), other)] for other in others(group, token and token[0])]


def others(choices, chosen):
    return [choice for choice in dict.fromkeys(choices) if choice != chosen]


def around(node, kinds):
    while node is not None and not isinstance(node, kinds):
        node = getattr(node, "parent", None)
    return node


def is_order(node):
    return isinstance(node, ast.Compare) and isinstance(
        node.ops[0], (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
    )


def relational(node, source):
    sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
    return [way for pair in zip(sides, sides[1:]) for way in source.confusions(*pair, COMPARISONS)]


def arithmetic(node, source):
    is_binary = isinstance(node, ast.BinOp)
    return source.confusions(node.left, node.right, ARITHMETIC) if is_binary else []


def logical(node, source):
    sides = node.values if isinstance(node, ast.BoolOp) else []
    pairs = zip(sides, sides[1:])
    return [way for pair in pairs for way in source.confusions(*pair, [["and", "or"]])]


def assignment(node, source):
    if not isinstance(node, (ast.Assign, ast.AugAssign)):
        return []
    target = node.targets[0] if isinstance(node, ast.Assign) else node.target
    return source.confusions(target, node.value, [["=", "+=", "-="]])


def negation(node, source):
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return source.replacements(node, [source.text_of(node)[len("not") :].lstrip()])
    if getattr(node.parent, "test", None) is not node:
        return []
    text = source.text_of(node)
    compound = isinstance(node, (ast.BoolOp, ast.Compare, ast.IfExp))
    return source.replacements(node, [f"not ({text})" if compound else f"not {text}"])


def constant(node, source):
    value = getattr(node, "value", None)
    if not isinstance(node, ast.Constant) or type(value) is not int:
        return []
    values = others([0, 1, value - 1, value + 1, value * 2], value)
    return source.replacements(node, [str(number) for number in values if number >= 0])


def off_by_one(node, source):
    if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Sub)):
        if source.text_of(node.right) == "1":
            return source.replacements(node, [source.text_of(node.left)])
    parent = node.parent
    counts = (
        is_order(parent)
        or isinstance(parent, ast.Slice)
        or getattr(parent, "slice", None) is node
        or (getattr(getattr(parent, "func", None), "id", "") == "range" and node in parent.args)
    )
    if not isinstance(node, (ast.Name, ast.Attribute)) or not counts:
        return []
    return source.replacements(node, [f"{source.text_of(node)} {sign} 1" for sign in "+-"])


def boolean(node, source):
    is_boolean = isinstance(node, ast.Constant) and isinstance(node.value, bool)
    return source.replacements(node, [str(not node.value)]) if is_boolean else []


def swap(node, source):
    if is_order(node):
        return [source.exchange(node.left, node.comparators[0])]
    if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Sub, ast.Div, ast.FloorDiv)):
        return [source.exchange(node.left, node.right)]
    arguments = node.args if isinstance(node, ast.Call) else []
    return [source.exchange(*pair) for pair in zip(arguments, arguments[1:])]


def wrong_name(node, source):
    """Another local variable, or another member that this file uses on the same object."""
    if isinstance(node, ast.Attribute):
        owner = ast.dump(node.value)
        attributes = (other for other in source.nodes if isinstance(other, ast.Attribute))
        members = [other.attr for other in attributes if ast.dump(other.value) == owner]
        end = source.span(node)[1]
        return [[source.edit((end - len(node.attr), end), m)] for m in others(members, node.attr)]
    home = around(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda))
    if not isinstance(node, ast.Name) or not isinstance(node.ctx, ast.Load) or home is None:
        return []
    names = [
        getattr(other, "arg", None) or other.id
        for other in ast.walk(home)
        if isinstance(other, ast.arg) or isinstance(getattr(other, "ctx", None), ast.Store)
        if isinstance(other, (ast.arg, ast.Name)) and other.lineno < node.lineno
    ]
    return source.replacements(node, others(names, node.id)) if node.id in names else []


KINDS = {
    "relational operator": relational,
    "arithmetic operator": arithmetic,
    "logical operator": logical,
    "assignment operator": assignment,
    "negation": negation,
    "constant": constant,
    "off by one": off_by_one,
    "boolean literal": boolean,
    "swapped arguments or operands": swap,
    "wrong variable or member": wrong_name,
}


def main():
    text = sys.stdin.buffer.read().decode()
    if sys.argv[1] == "shape":
        compile(text, "source", "exec")
        print(ast.dump(ast.parse(text)))
        return
    source = Source(text)
    # Before Python 3.12, the nodes inside a formatted string have no true positions.
    placed = (n for n in source.nodes if hasattr(n, "lineno") and not around(n, ast.JoinedStr))
    print(json.dumps([{kind: ways(n, source) for kind, ways in KINDS.items()} for n in placed]))


main()
