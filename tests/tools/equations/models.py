from causal_tools.problem import Problem, validated


def equations(inputs=(), arrows=(), **variables):
    """A formula, a list of cases or None makes a quantity. A mapping is a variable as a file has it."""
    written = {name: v if isinstance(v, dict) else {"kind": "quantity", "value": v} for name, v in variables.items()}
    return validated(Problem, {"inputs": inputs, "model": {"variables": written, "arrows": arrows}})
