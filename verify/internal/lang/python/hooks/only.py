"""Keeps unittest and pytest to the tests that PROOFMARK_ONLY chooses."""
import os
import re
from fnmatch import fnmatch


class Choice:
    def __init__(self, entries):
        # The names that are chosen in each file. An empty one stands for all.
        self.files = {}
        for entry in entries.split():
            path, _, name = entry.partition("::")
            self.files.setdefault(os.path.realpath(os.path.join(os.environ["PROOFMARK_CHECKOUT"], path)), set()).add(name)

    def has(self, path, name):
        return not self.files.get(os.path.realpath(path), set()).isdisjoint(re.split(r"\W", name) + [""])

    def leads_to_one(self, path):
        path = os.path.realpath(path)
        return any((file + os.sep).startswith(path + os.sep) for file in self.files)


def narrow_unittest(unittest, entries, file_of, in_a_test):
    """Django finds its tests with this loader too."""
    choice, loader = Choice(entries), unittest.TestLoader
    match_path, case_names, run_tests = loader._match_path, loader.getTestCaseNames, unittest.TestProgram.runTests

    def match_chosen_path(self, path, full_path, pattern):
        # A chosen file that discovery passes over has its tests imported by another.
        imported = any(file.endswith(".py") and not fnmatch(os.path.basename(file), pattern) for file in choice.files)
        return match_path(self, path, full_path, pattern) and (in_a_test() or imported or choice.leads_to_one(full_path))

    def chosen_names(self, case):
        return [name for name in case_names(self, case) if in_a_test() or choice.has(file_of(case.__module__), name)]

    def run_even_none(self):
        try:
            run_tests(self)
        except SystemExit as ending:
            no_tests = 5
            raise SystemExit(0) if ending.code == no_tests and not in_a_test() else ending

    loader._match_path, loader.getTestCaseNames, unittest.TestProgram.runTests = match_chosen_path, chosen_names, run_even_none


def pytest_plugin(hook, entries):
    """Without entries, it acts only in a worker of pytest-xdist whose main process had some."""
    from _pytest import __version__

    def choice_of(config):
        if plugin.choice is None:
            plugin.choice = Choice(entries or getattr(config, "workerinput", {}).get("proofmark_only", ""))
        return plugin.choice if plugin.choice.files else None

    def ignores(path, config):
        choice = choice_of(config)
        # None leaves the answer to other plugins.
        return True if choice and os.path.basename(path) != "__init__.py" and not choice.leads_to_one(path) else None

    class Plugin:
        choice = None

        if int(__version__.split(".")[0]) < 7:
            def pytest_ignore_collect(self, path, config):
                return ignores(str(path), config)
        else:
            def pytest_ignore_collect(self, collection_path, config):
                return ignores(str(collection_path), config)

        @hook(trylast=True)
        def pytest_collection_modifyitems(self, config, items):
            choice = choice_of(config)
            if choice:
                items[:] = [item for item in items if choice.has(str(getattr(item, "path", None) or item.fspath), item.name)]

        @hook(optionalhook=True)
        def pytest_configure_node(self, node):
            node.workerinput["proofmark_only"] = entries

        def pytest_sessionfinish(self, session, exitstatus):
            no_tests = 5
            if entries and exitstatus == no_tests:
                session.exitstatus = 0

    plugin = Plugin()
    return plugin
