import asyncio, contextlib

TEXT = """
def not_code(): pass
"""

def one_line(a={1: 2}, b=lambda: 3): return f"{a[1]!r:'>{b()}} }}"

def documented(
    n: int,
) -> str:
    """>>> 1"""
    if n:
        return "a\
b"
# a comment at the margin
    return '#'

def counts():
	for n in range(3):
		yield n

def holds_generator():
    def inner():
        yield 1
    return list(inner())

@contextlib.contextmanager
def opened():
    yield 1

async def later(): "doc"; return 1

double = lambda n: 2 * n if n else 1

class Box:
    def __len__(self): return 3

    class Lid:
        @property
        def size(self) -> int | None:
            return 1 + \
                2

if True:
    def main():
        with opened() as value:
            print(one_line(), repr(documented(1)), documented.__doc__, list(counts()), holds_generator(), value,
                  asyncio.run(later()), later.__doc__, double(0), len(Box()), Box.Lid().size)

main()
