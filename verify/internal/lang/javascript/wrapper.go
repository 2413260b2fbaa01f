package javascript

import (
	"cmp"

	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

// boundCall reads a chain of calls at i whose result gets a name, as in "exports.price = cached(n => n)", and returns
// where to go on. It returns i if there is none.
func (r *reader) boundCall(i int, in scope) int {
	if r.At(i).Kind != syntax.Word || r.Is(i, "async", "class") {
		return i
	}
	name := cmp.Or(r.boundName(i), r.argumentOf(i, in))
	end := i
	for next := i + 1; name != ""; {
		if r.Is(next, ".") && r.At(next+1).Kind == syntax.Word {
			next += 2
			continue
		}
		if next = r.afterAngles(next); !r.Is(next, "(") {
			break
		}
		r.walk(next+1, r.At(next).Partner, scope{name: in.name, result: name})
		next = r.After(next)
		end = next
	}
	return end
}

// argumentOf is the name of the result of the call that an argument begins at i in, if any.
func (r *reader) argumentOf(i int, in scope) string {
	if r.Is(i-1, "(", ",") {
		return in.result
	}
	return ""
}

// wrapped names a function that has no name after the result of the call that it is passed to.
func (r *reader) wrapped(f callable, in scope) callable {
	if name := r.argumentOf(f.first, in); f.name == "" && name != "" && f.body <= f.last {
		if f.name = name; !r.Is(f.body, "{") {
			f.last = r.expressionEnd(f.body) - 1
		}
	}
	return f
}
