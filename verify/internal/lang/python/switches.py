import os
import sys
from os import write


class Switches(object):
    def __init__(self):
        self.passed = set()
        self.program = "" if os.environ.get("PROOFMARK_RUNNER") == str(os.getpid()) else getattr(sys.modules["__main__"], "__file__", "")
        try:
            with open("@PROOFMARK_SWITCHES@/on") as listed:
                self.listed = set(map(int, listed.read().split()))
            if not self.listed:
                self.log = os.open("@PROOFMARK_SWITCHES@/reach", os.O_WRONLY | os.O_APPEND)
        except Exception:
            self.listed = {0}

    def on(self, number):
        if self.listed:
            return number in self.listed
        test = os.environ.get("PROOFMARK_TEST", "")
        if (number, test) not in self.passed:
            self.passed.add((number, test))
            try:
                write(self.log, ("\x1f%d\t%s\t%s\n" % (number, self.program, test)).encode())
            except Exception:
                pass
        return False

    def vary(self, first, entered, value):
        kind = type(value)
        if kind is bool:
            return value != self.on(first)
        if kind in (int, float):
            return value + 1 if self.on(first + 1) else value
        if value is None or value is NotImplemented or kind in (str, list) and not value:
            self.on(first + 5)
            return value
        offset, other = (2, "") if kind is str else (3, []) if kind is list else (4, None)
        return other if self.on(first + offset) else value
