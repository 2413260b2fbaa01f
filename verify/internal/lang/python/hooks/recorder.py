"""Appends one JSON line for each event of the outermost unittest or pytest run. sitecustomize sets RESULTS, cause_of and load."""
import atexit
import os
import re
import sys
import traceback
from json.encoder import encode_basestring_ascii as quote
from os import write  # Bound early, since tests replace such functions.

log = None
# The test or session in progress. Whatever reports while there is one was started by a test.
outer = None
ONLY = os.environ.get("PROOFMARK_ONLY", "") if RESULTS else ""
SURVEY = os.environ.get("PROOFMARK_SURVEY")
if SURVEY:
    os.environ["PROOFMARK_RUNNER"] = str(os.getpid())


def now_running(test):
    """Tells the switches in the project's code, and in the programs that a test starts, which test that is."""
    if SURVEY:
        os.environ["PROOFMARK_TEST"] = test


def emit(runner, event, suite="", name="", detail="", cause=""):
    global log
    fields = {"runner": runner, "event": event, "suite": suite, "name": name, "cause": cause, "detail": detail[:65536]}
    line = ",".join('"%s":%s' % (key, quote(value)) for key, value in fields.items())
    try:
        if log is None:
            os.environ["PROOFMARK_RESULTS"] = ""
            log = os.open("%s/%d.events" % (RESULTS, os.getpid()), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        write(log, ("{%s}\n" % line).encode())
    except OSError:
        pass  # A process that may not write there still has to run as it would have.


def describe(error):
    """The traceback without unittest's own frames, as unittest prints it."""
    own = re.compile(r'\s*File "[^"]*[/\\]unittest[/\\]case\.py"')
    return "".join(part for part in traceback.format_exception(*error) if not own.match(part))


def file_of(module):
    """A module's name depends on how the runner was started; its file does not."""
    candidates = [getattr(sys.modules.get(module), "__file__", None)]
    candidates += [os.path.join(folder, *module.split(".")) + ".py" for folder in sys.path]
    return next((os.path.realpath(path) for path in candidates if path and os.path.isfile(path)), module)


class Case:
    """A unittest test in progress."""

    def __init__(self, test):
        self.test, self.event, self.details = test, "passed", []
        self.cause = getattr(test, "_proofmark_cause", "")
        kind, method = type(test), getattr(test, "_testMethodName", None)
        if kind.__module__ == "unittest.loader":  # A module that failed to import, or skipped itself.
            # Of a module named on the command line, the loader keeps only the last part.
            module = next((name for name in sys.argv[1:] if name.endswith("." + method)), method)
            self.suite, self.name = file_of(module), ""
        elif method is None:  # "setUpClass (module.Class)"
            self.suite, self.name = test.id().partition("(")[2].rstrip(")"), ""
        elif kind.__module__ in ("doctest", "unittest.case"):
            self.suite, self.name = "", test.id()
        else:
            self.suite, self.name = file_of(kind.__module__), kind.__qualname__ + "." + method

    def add(self, event, detail, cause):
        if self.event != "failed":
            self.event, self.cause = event, self.cause or cause
        if detail not in self.details:
            self.details.append(detail)

    def end(self):
        event = self.event if self.name else {"failed": "broken"}.get(self.event, "drop")
        emit("unittest", event, self.suite, self.name, "\n".join(self.details), self.cause)


def before(kind, method, listener):
    original = getattr(kind, method)

    def wrapper(self, *args, **keywords):
        listener(*args, *keywords.values())
        return original(self, *args, **keywords)

    setattr(kind, method, wrapper)


def add(test, event, detail="", cause=""):
    if outer is None:
        case = Case(test)
        case.add(event, detail, cause)
        case.end()
    elif getattr(outer, "test", None) is test:
        outer.add(event, detail, cause)


def watch_failures(kind):
    def fail(test, error):
        add(test, "failed", describe(error), cause_of(error[1]))

    before(kind, "addError", fail)
    before(kind, "addFailure", lambda test, error: add(test, "failed", describe(error), "assertion"))
    before(kind, "addSubTest", lambda test, subtest, error: error and fail(test, error))


def watch_django(runner):
    """A worker of --parallel gives up on a failure that it cannot pickle, before unittest has heard of it."""
    watch_failures(runner.RemoteTestResult)


def watch_unittest(unittest):
    def start(test):
        global outer
        if outer is None:
            outer = Case(test)
            emit("unittest", "start", outer.suite, outer.name)
            now_running(outer.suite + "::" + outer.name.rpartition(".")[2])

    def stop(test):
        global outer
        if getattr(outer, "test", None) is test:
            outer.end()
            now_running("")
            outer = None

    # The loader stands a test in for a module that raised, and that test raises ImportError whatever the module did.
    stand_in = unittest.loader._FailedTest.__init__

    def stand_in_with_cause(self, *args, **keywords):
        stand_in(self, *args, **keywords)
        if sys.exc_info()[1] is not None:
            self._proofmark_cause = cause_of(sys.exc_info()[1])

    unittest.loader._FailedTest.__init__ = stand_in_with_cause

    def crashed():
        error = getattr(sys, "last_value", None)
        if error is not None and log is None and os.path.basename(sys.argv[0]).endswith(" -m unittest"):
            emit("unittest", "broken", " ".join(sys.argv[1:]), "", describe((type(error), error, error.__traceback__)), cause_of(error))

    result = unittest.TestResult
    before(result, "startTestRun", lambda: outer or emit("unittest", "runner"))
    before(result, "startTest", start)
    before(result, "stopTest", stop)
    watch_failures(result)
    before(result, "addSkip", lambda test, reason: add(test, "skipped"))
    before(result, "addExpectedFailure", lambda test, error: add(test, "skipped"))
    before(result, "addUnexpectedSuccess", lambda test: add(test, "failed", "unexpected success", "assertion"))
    atexit.register(crashed)
    if ONLY:
        load("only")["narrow_unittest"](unittest, ONLY, file_of, lambda: outer is not None)


def error_lines(report):
    """A pytest failure's error lines, without the source that it lists."""
    text = report.longreprtext
    return "\n".join(re.findall(r"(?m)^(?:E\s.*|\S+:\d+: .*)$", text)) if "\nE " in text else text


def watch_pytest(module):
    from pluggy import HookimplMarker

    hook = HookimplMarker("pytest")

    class Causes:
        """Puts the cause on a report, which carries it from a worker to the main process."""

        @hook(hookwrapper=True)
        def pytest_runtest_makereport(self, call):
            outcome = yield
            if not outcome.excinfo and outcome.get_result().failed:
                # A test fails without an exception if it passes against a strict xfail.
                outcome.get_result().proofmark_cause = cause_of(call.excinfo.value) if call.excinfo else "assertion"

        @hook(hookwrapper=True)
        def pytest_runtest_protocol(self, item):
            now_running("%s::%s" % (os.path.realpath(str(getattr(item, "path", None) or item.fspath)), item.name.partition("[")[0]))
            yield
            now_running("")

        @hook(hookwrapper=True)
        def pytest_fixture_setup(self, fixturedef):
            """The tests of any file may check what a fixture of the session or the package has made."""
            test = os.environ.get("PROOFMARK_TEST", "")
            now_running("" if fixturedef.scope in ("session", "package") else test)
            yield
            now_running(test)

        def pytest_exception_interact(self, call, report):
            if call.when == "collect":
                report.proofmark_cause = cause_of(call.excinfo.value)

    class Plugin:
        def __init__(self):
            self.root, self.reports = "", {}

        def emit(self, event, nodeid, detail="", cause=""):
            path, _, name = nodeid.partition("::")
            emit("pytest", event, os.path.normpath(os.path.join(self.root, path)), name, detail, cause)

        def fail(self, event, report):
            detail = error_lines(report)
            if event == "broken":  # pytest names files from where it started, which need not be the checkout's root.
                detail = re.sub(r"(?m)^[^\s:]+\.py(?=:\d)", lambda place: os.path.abspath(place.group()), detail)
            self.emit(event, report.nodeid, detail, getattr(report, "proofmark_cause", "crash"))

        @hook(hookwrapper=True)
        def pytest_load_initial_conftests(self):
            error = (yield).excinfo
            if error and hasattr(error[1], "path"):
                emit("pytest", "broken", str(error[1].path), "", describe(error), cause_of(error[1]))

        def pytest_sessionstart(self, session):
            self.root = os.path.realpath(str(getattr(session.config, "rootpath", None) or session.config.rootdir))
            emit("pytest", "runner")

        def pytest_collectreport(self, report):
            if report.failed:
                self.fail("broken", report)

        def pytest_runtest_logstart(self, nodeid):
            self.emit("start", nodeid)

        def pytest_runtest_logreport(self, report):
            self.reports.setdefault(report.nodeid, []).append(report)
            if report.failed:  # A worker that crashed sends no "logfinish".
                self.fail("failed", report)

        def pytest_runtest_logfinish(self, nodeid):
            outcomes = [report.outcome for report in self.reports.pop(nodeid, []) if report.when == "call" or not report.passed]
            self.emit("passed" if "passed" in outcomes else "skipped" if "skipped" in outcomes else "drop", nodeid)

        def pytest_unconfigure(self):
            global outer
            outer = None

    get_config = module.get_config

    def get_config_with_plugin(*args, **keywords):
        global outer
        config = get_config(*args, **keywords)
        if outer is None:
            config.pluginmanager.register(Causes(), "proofmark-causes")
            if os.environ.get("PROOFMARK_ONLY"):
                config.pluginmanager.register(load("only")["pytest_plugin"](hook, ONLY), "proofmark-only")
        if outer is None and RESULTS:
            outer = Plugin()
            config.pluginmanager.register(outer, "proofmark")
        return config

    module.get_config = get_config_with_plugin
