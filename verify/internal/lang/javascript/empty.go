package javascript

import (
	"cmp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

const (
	// always is true in a way that no type checker sees, so the old body is checked as it was.
	always = "[].length === 0"
	// unseenReturn hides a return from TypeScript, which wants every property set on every path of a constructor.
	unseenReturn = "{ const stop: () => never = (() => {}) as () => never; stop(); return; }"
)

var scriptZeros = map[string]string{"string": `""`, "number": "0", "boolean": "false"}

var otherValues = strings.NewReplacer("void 0", "7", `""`, `"x"`, "0", "7", "false", "true", "[]", "[7]", "()", "(7)")

func (r *reader) returning(f callable, value string) []lang.Insertion {
	if !r.Is(f.body, "{") {
		return []lang.Insertion{{Offset: r.At(f.body).Offset, Text: always + " ? " + value + " : "}}
	}
	statement, last := "return "+value+";", r.prologueEnd(f.body)
	switch isMethod := !r.Is(f.first, "function"); {
	case isMethod && r.Is(f.parameters-1, "constructor"):
		if statement = "return;"; r.typed {
			statement = unseenReturn
		}
		var ok bool
		if last, ok = r.superCallEnd(f, last); !ok {
			return nil
		}
	case len(f.result) == 0 && !r.returnsValue(f), r.Is(f.parameters-2, "set"):
		statement = "return;"
	}
	return r.insertAfter(last, statement)
}

func (r *reader) tripping(f callable) []lang.Insertion {
	const throw = "throw new Error(" + lang.Tripped + ");"
	if !r.Is(f.body, "{") {
		return []lang.Insertion{{Offset: r.At(f.body).Offset, Text: always + " ? (() => { " + throw + " })() : "}}
	}
	last := r.prologueEnd(f.body)
	// TypeScript may want super() to come first.
	if end, ok := r.superCallEnd(f, last); ok && r.Is(f.parameters-1, "constructor") {
		last = end
	}
	return r.insertAfter(last, throw)
}

// insertAfter puts a statement behind a token, so that it always runs and yet leaves the rest reachable.
func (r *reader) insertAfter(last int, statement string) []lang.Insertion {
	separator := " "
	if !r.Is(last, "{", ";") {
		separator = "; "
	}
	return []lang.Insertion{{Offset: r.At(last).End(), Text: separator + "if (" + always + ") " + statement}}
}

// zero is a value of the annotated type where that is plain. The type "never" fits any result and widens none.
func (r *reader) zero(result syntax.Tokens) string {
	value := "void 0"
	switch {
	case !r.typed:
		return value
	case len(result) == 1:
		value = cmp.Or(scriptZeros[result[0].Text], value)
	case result.Is(0, "Promise"):
		value = "Promise.resolve()"
	case result.Is(0, "Array", "ReadonlyArray"), len(result) == 3 && result.Is(1, "["):
		value = "[]"
	}
	return value + " as never"
}

// prologueEnd is the last token of the directives, such as 'use strict', that must stay first in a block.
func (r *reader) prologueEnd(last int) int {
	for r.At(last+1).Kind == syntax.Quoted && (r.Is(last+2, ";", "}") || r.impliesSemicolon(last+2)) {
		if last++; r.Is(last+1, ";") {
			last++
		}
	}
	return last
}

// superCallEnd moves past super(), since to return before it throws. It is false if that call is no plain statement.
func (r *reader) superCallEnd(f callable, last int) (int, bool) {
	for i := f.body; i < f.last; i++ {
		if r.Is(i, "super") && r.Is(i+1, "(") {
			end := r.At(i + 1).Partner
			alone := (r.Is(i-1, "{", ";", "}") || r.impliesSemicolon(i)) && (r.Is(end+1, ";", "}") || r.impliesSemicolon(end+1))
			return end, alone && r.Find(f.body+1, f.last, "super") == i
		}
	}
	return last, true
}

// returnsValue looks for a return with a value, outside the functions that f holds.
func (r *reader) returnsValue(f callable) bool {
	for i := f.body; i < f.last; i++ {
		if inner, ok := r.callableAt(i, scope{}); ok && r.Is(inner.body, "{") {
			i = inner.last
		} else if r.Is(i, "return") && !r.Is(i+1, ";", "}") && !r.StartsLine(i+1) {
			return true
		}
	}
	return false
}
