"""Makes a virtual environment in the new home that sees the user's packages, so that installs go on top of them."""
import glob
import os
import shlex
import shutil
import site
import sys

print("preparing", flush=True)

HOME, USER_BASE = os.environ["HOME"], os.environ["PROOFMARK_USER_BASE"]
LAYER, NEW_BASE = os.path.join(HOME, ".python", "layer"), os.environ["PYTHONUSERBASE"]
VERSION = "%d.%d" % sys.version_info[:2]
PACKAGES = os.path.join("lib", "python" + VERSION + getattr(sys, "abiflags", "").strip("dm"), "site-packages")
PYTHON = os.path.join(LAYER, "bin", "python3")
# Files of this kind are read in the order of their names, and what is installed here must come first.
LAST = "~proofmark.pth"


def write(path, lines, mode=0o644):
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "w", errors="surrogateescape") as file:
        file.writelines(line + "\n" for line in lines)
    os.chmod(path, mode)


def read(path, size=-1):
    try:
        with open(path, errors="surrogateescape") as file:
            return file.read(size)
    except OSError:
        return ""


def script(name, *lines):
    write(os.path.join(LAYER, "bin", name), ("#!/bin/sh",) + lines, 0o755)


def spelled_out(folders):
    """Lists the folders and what their .pth files add, as plain paths, which pip can take out of an isolated build."""
    for folder in filter(os.path.isdir, folders):
        yield folder
        for path in sorted(glob.glob(os.path.join(glob.escape(folder), "*.pth"))):
            for line in read(path).splitlines():
                if line.startswith(("import ", "import\t")):
                    # The line of a namespace package looks for its folder in the frame that runs it.
                    yield line.replace("sys._getframe(1).f_locals['sitedir']", repr(folder))
                elif line.strip() and not line.startswith("#"):
                    yield os.path.join(folder, line.rstrip())


def make_environment():
    real = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    write(os.path.join(LAYER, "pyvenv.cfg"), [
        "home = " + os.path.dirname(real), "include-system-site-packages = true", "version = %d.%d.%d" % sys.version_info[:3]])
    os.makedirs(os.path.dirname(PYTHON))
    for name in ("python", "python3", "python" + VERSION):
        os.symlink(real, os.path.join(LAYER, "bin", name))
    os.symlink("lib", os.path.join(LAYER, "lib64"))

    new = os.path.join(NEW_BASE, PACKAGES)
    os.makedirs(new)
    # The user's `--user` installs outrank the interpreter's packages, but not those of a virtual environment.
    own = [os.path.join(USER_BASE, PACKAGES)] if sys.prefix == sys.base_prefix else []
    write(os.path.join(LAYER, PACKAGES, LAST), [
        new,
        # The folder's own .pth files are read here, but for the one that leads to the user's packages.
        "import os; [__import__('site').addpackage(%r, name, None) for name in sorted(os.listdir(%r)) "
        "if name.endswith('.pth') and name != %r]" % (new, new, LAST),
        # An editable install's finder would otherwise be asked only if the user had no copy.
        "import sys; hasattr(sys, 'proofmark_layer') or sys.meta_path.sort(key=lambda finder: "
        "'editable' not in getattr(finder, '__module__', '')); sys.proofmark_layer = True",
    ] + list(spelled_out(own + site.getsitepackages())))


def keep_user_site():
    """Sends `--user` installs to the new home, while each interpreter still finds those of the user."""
    os.makedirs(os.path.join(HOME, ".local", "bin"), exist_ok=True)
    os.symlink(os.path.join(HOME, ".local", "bin"), os.path.join(NEW_BASE, "bin"))
    for folder in glob.glob(os.path.join(glob.escape(USER_BASE), "lib", "python*", "site-packages")):
        write(os.path.join(NEW_BASE, os.path.relpath(folder, USER_BASE), LAST), spelled_out([folder]))


def adopt_programs(found_in):
    """Has pip, pytest and the interpreter's other programs run in the layer, unless the PATH prefers another copy."""
    beside = os.path.dirname(sys.executable)
    folders = [os.path.join(USER_BASE, "bin"), os.path.join(sys.prefix, "local", "bin"), beside]
    for folder in filter(os.path.isdir, reversed(folders)):
        for name in os.listdir(folder):
            path = os.path.join(folder, name)
            start = read(path, 512)
            if not start.startswith("#!") or os.path.join(beside, "python") not in start or name.startswith("python"):
                continue
            if os.path.dirname(shutil.which(name, path=USER_PATH) or "") in (folder, found_in):
                script(name, 'exec %s %s "$@"' % (shlex.quote(PYTHON), shlex.quote(path)))


def adopt_uv():
    """With --system, uv would pass over every virtual environment to the user's interpreter."""
    uv = shutil.which("uv", path=USER_PATH)
    if uv:
        script("uv", 'for word; do shift; [ "$word" = --system ] && [ -n "$pip" ] || set -- "$@" "$word"',
               '[ "$word" != pip ] || pip=1; done', "unset UV_SYSTEM_PYTHON", 'exec %s "$@"' % shlex.quote(uv))


# A version manager has put folders of its own ahead of those that it was given.
USER_PATH = os.environ["PATH"].split(os.path.dirname(PYTHON) + os.pathsep)[-1]
if os.name == "posix":
    make_environment()
    keep_user_site()
    adopt_programs(os.path.dirname(shutil.which("python3", path=USER_PATH) or sys.executable))
    adopt_uv()
