package code

import "cmp"

const (
	// always is true in a way that no type checker sees, so the old body is checked as it was.
	always = "[].length === 0"
	// unseenReturn hides a return from TypeScript, which wants every property set on every path of a constructor.
	unseenReturn = "{ const stop: () => never = (() => {}) as () => never; stop(); return; }"
)

var scriptZeros = map[string]string{"string": `""`, "number": "0", "boolean": "false"}

func (r *scriptReader) emptying(f callable) []insertion {
	value := r.zero(f.result)
	if !r.is(f.body, "{") {
		return []insertion{{r.at(f.body).offset, always + " ? " + value + " : "}}
	}
	statement, last := "return "+value+";", r.prologueEnd(f.body)
	switch isMethod := !r.is(f.first, "function"); {
	case isMethod && r.is(f.parameters-1, "constructor"):
		if statement = "return;"; r.typed {
			statement = unseenReturn
		}
		var ok bool
		if last, ok = r.superCallEnd(f, last); !ok {
			return nil
		}
	case len(f.result) == 0 && !r.returnsValue(f), r.is(f.parameters-2, "set"):
		statement = "return;"
	}
	separator := " "
	if !r.is(last, "{", ";") {
		separator = "; "
	}
	return []insertion{{r.at(last).end(), separator + "if (" + always + ") " + statement}}
}

// zero is a value of the annotated type where that is plain. The type "never" fits any result and widens none.
func (r *scriptReader) zero(result tokens) string {
	value := "void 0"
	switch {
	case !r.typed:
		return value
	case len(result) == 1:
		value = cmp.Or(scriptZeros[result[0].text], value)
	case result.is(0, "Promise"):
		value = "Promise.resolve()"
	case result.is(0, "Array", "ReadonlyArray"), len(result) == 3 && result.is(1, "["):
		value = "[]"
	}
	return value + " as never"
}

// prologueEnd is the last token of the directives, such as 'use strict', that must stay first in a block.
func (r *scriptReader) prologueEnd(last int) int {
	for r.at(last+1).kind == quoted && (r.is(last+2, ";", "}") || r.impliesSemicolon(last+2)) {
		if last++; r.is(last+1, ";") {
			last++
		}
	}
	return last
}

// superCallEnd moves past super(), since to return before it throws. It is false if that call is no plain statement.
func (r *scriptReader) superCallEnd(f callable, last int) (int, bool) {
	for i := f.body; i < f.last; i++ {
		if r.is(i, "super") && r.is(i+1, "(") {
			end := r.at(i + 1).partner
			alone := (r.is(i-1, "{", ";", "}") || r.impliesSemicolon(i)) && (r.is(end+1, ";", "}") || r.impliesSemicolon(end+1))
			return end, alone && r.find(f.body+1, f.last, "super") == i
		}
	}
	return last, true
}

// returnsValue looks for a return with a value, outside the functions that f holds.
func (r *scriptReader) returnsValue(f callable) bool {
	for i := f.body; i < f.last; i++ {
		if inner, ok := r.callableAt(i, scope{}); ok && r.is(inner.body, "{") {
			i = inner.last
		} else if r.is(i, "return") && !r.is(i+1, ";", "}") && !r.startsLine(i+1) {
			return true
		}
	}
	return false
}
