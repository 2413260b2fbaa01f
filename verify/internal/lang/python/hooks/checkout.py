"""Points editable installs of this project at the checkout, wherever they were made. CHECKOUT is set by sitecustomize."""
import os
import sys

LIBRARY = os.path.dirname(os.path.realpath(os.__file__))
copies = {}


def inside(path, folder):
    return (path + os.sep).startswith(folder + os.sep)


def git(folder, *arguments):
    import subprocess

    env = dict(os.environ, GIT_NO_LAZY_FETCH="1")
    try:
        return subprocess.check_output(("git", "-C", folder) + arguments, env=env, stderr=subprocess.DEVNULL).decode().split()
    except (OSError, subprocess.CalledProcessError):
        return []


def is_copy(tree):
    """Another work tree or clone of this project has the checkout's oldest commit."""
    if tree not in copies:
        oldest = git(CHECKOUT, "rev-list", "--max-parents=0", "HEAD")
        copies[tree] = any(git(tree, "cat-file", "-t", commit) for commit in oldest)
    return copies[tree]


def moved(path):
    """The checkout's own path for one in another copy of the project. Any other path stays."""
    real = tree = os.path.realpath(path)
    # A virtual environment often lies in the work tree, and its packages are not the project's.
    installed = inside(real, LIBRARY) or {"site-packages", "dist-packages"} & set(real.split(os.sep))
    if installed or inside(real, CHECKOUT) or not os.path.exists(real):
        return path
    while tree != os.path.dirname(tree):
        marker = os.path.join(tree, ".git")
        if os.path.exists(marker) and is_copy(tree):
            return CHECKOUT + real[len(tree):]
        if os.path.isdir(marker):  # A file may be a submodule's, which belongs to the tree above.
            break
        tree = os.path.dirname(tree)
    return path


class Redirect(object):
    """Stands in for an editable install's finder, and answers with the checkout's file or with none."""

    def __init__(self, finder):
        self.finder = finder

    def __getattr__(self, name):
        return getattr(self.finder, name)

    def find_spec(self, name, path=None, target=None):
        spec = self.finder.find_spec(name, path, target)
        if spec is None:
            return None
        if not spec.has_location:
            if spec.submodule_search_locations:
                spec.submodule_search_locations = [moved(folder) for folder in spec.submodule_search_locations]
            return spec
        origin = moved(spec.origin)
        if origin == spec.origin:
            return spec
        from importlib.util import spec_from_file_location

        return spec_from_file_location(name, origin) if os.path.exists(origin) else None


# What a command puts on PYTHONPATH is its own choice.
chosen = [os.path.abspath(entry) for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep)]
sys.path[:] = [entry if os.path.abspath(entry) in chosen else moved(entry) for entry in sys.path]
sys.meta_path[:] = [Redirect(finder) if "editable" in getattr(finder, "__module__", "") else finder for finder in sys.meta_path]
