"""Says why an exception ended a test or a program: "assertion", "load" or "crash"."""
import os
import re
import sys

# Python has no type for a call that does not fit the function's parameters, only these words of its own.
WRONG_CALL = re.compile(r"\S+\(\) (got an unexpected keyword|got multiple values|got some positional-only|missing \d+ required|takes )")


def of_pytest(error, module, name):
    return isinstance(error, getattr(sys.modules.get("_pytest." + module), name, ()))


def cause_of(error):
    # pytest wraps what a test file or a conftest.py raises as it loads.
    if type(error).__module__ in ("_pytest.nodes", "_pytest.config") and error.__context__:
        return cause_of(error.__context__)
    if isinstance(error, AssertionError) or of_pytest(error, "outcomes", "Failed"):
        return "assertion"
    return "load" if lacks_something(error) else "crash"


def lacks_something(error):
    words = error.args[0] if error.args and isinstance(error.args[0], str) else ""
    if isinstance(error, SyntaxError):  # Parsers of other text raise it too.
        return os.path.isfile(str(error.filename))
    if isinstance(error, AttributeError):
        return not words.startswith(("'NoneType' object", "None does not have"))
    if isinstance(error, TypeError):
        return WRONG_CALL.match(words) is not None
    if isinstance(error, NameError):
        return not isinstance(error, UnboundLocalError)
    return isinstance(error, ImportError) or of_pytest(error, "fixtures", "FixtureLookupError")
