"""Loaded by every Python process. Waits for a test runner to be imported, then steps aside for any other sitecustomize."""
import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))


def load(name, **scope):
    """Runs a file beside this one, which is on no path once this module has stepped aside."""
    scope["__name__"] = "proofmark_" + name
    with open(os.path.join(HERE, name + ".py")) as source:
        exec(source.read(), scope)
    return scope


class Finder(object):
    """Has the other finders load a runner's module, and then attaches to it."""

    def __init__(self, results):
        self.results = results
        self.waiting = {"_pytest.config": "watch_pytest"}
        if results:
            self.waiting.update({"unittest": "watch_unittest", "django.test.runner": "watch_django"})
        self.recorder = None

    def find_spec(self, name, path=None, target=None):
        watch = self.waiting.pop(name, None)
        if watch is None:
            return None
        from importlib.util import find_spec

        try:
            spec = find_spec(name)
        finally:
            self.waiting[name] = watch  # Whoever asks for a spec may not go on to load it.
        if spec is None or not hasattr(spec.loader, "__dict__"):
            return spec
        execute = spec.loader.exec_module

        def exec_module(module):
            execute(module)
            if module.__name__ == name:
                self.load_recorder()[watch](module)

        spec.loader.exec_module = exec_module
        return spec

    def load_recorder(self):
        if self.recorder is None:
            self.recorder = load("recorder", RESULTS=self.results, cause_of=load("cause")["cause_of"], load=load)
        return self.recorder


def watch_ending(marker):
    """Makes a file if this program ends because it, or something that it uses, is not there."""
    import atexit

    script = getattr(sys, "argv", [""])[0]
    absent = script not in ("", "-", "-c", "-m") and script in getattr(sys, "orig_argv", ["", script])[1:] and not os.path.exists(script)

    def unloaded():
        error, trace = getattr(sys, "last_value", None), getattr(sys, "last_traceback", None)
        # pytest also leaves a test's exception there, which never came up to the main module.
        if error is not None and (trace is None or trace.tb_frame.f_globals.get("__name__") in ("__main__", "runpy")):
            return load("cause")["cause_of"](error) == "load"
        # Python puts the module's path in the place of "-m" once it has found it.
        return absent or sys.argv[:1] == ["-m"]

    def mark():
        try:
            if unloaded():
                os.close(os.open(marker, os.O_WRONLY | os.O_CREAT, 0o644))
        except Exception:
            pass  # The program has to end as it would have.

    atexit.register(mark)


def installs_with_pip():
    words = getattr(sys, "argv", [""])
    if words[0] == "-m":
        return "install" in words and "pip" in getattr(sys, "orig_argv", ["pip"])
    return "install" in words and os.path.basename(words[0]).rstrip("0123456789.") == "pip"


# Set-up's virtual environment stands where `--user` installs go, and pip would refuse the option there.
if sys.prefix == os.path.expanduser("~/.local") and installs_with_pip():
    sys.argv[:] = [word for word in sys.argv if word != "--user"]
if os.environ.get("PROOFMARK_CHECKOUT") and sys.version_info >= (3, 5):
    load("checkout", CHECKOUT=os.environ["PROOFMARK_CHECKOUT"])
if os.environ.get("PROOFMARK_UNLOADED") and sys.version_info >= (3, 5):
    watch_ending(os.environ["PROOFMARK_UNLOADED"])
    # A worker of pytest-xdist is started with -c. It reports nothing itself, but only it sees the exceptions.
    if os.environ.get("PROOFMARK_RESULTS") or getattr(sys, "argv", None) == ["-c"]:
        sys.meta_path.insert(0, Finder(os.environ.get("PROOFMARK_RESULTS")))

sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != HERE]
this = sys.modules.pop("sitecustomize")
try:
    import sitecustomize  # noqa: F401
except ImportError as error:
    sys.modules["sitecustomize"] = this
    if "sitecustomize" not in str(error):
        raise
