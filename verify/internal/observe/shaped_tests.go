package observe

import (
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

const (
	// nearby is how many literals, and how many lines, may lie between a test's input and its expectation.
	nearby = 4
	// mostUses is how many of the places at which tests spell one value are looked at.
	mostUses = 50
)

// testInputs is every literal in the new tests, in order, with an index by value.
type testInputs struct {
	all    []testLiteral
	places map[string][]int
	// names are those that each file's tests use.
	names map[string]map[string]bool
}

type testLiteral struct {
	lang.Literal
	path string
}

func (t *testInputs) add(file project.File, code *outlined) {
	if t.places == nil {
		t.places, t.names = map[string][]int{}, map[string]map[string]bool{}
	}
	inTest := func(line int) bool { return file.Class == policy.Test || code.isInlineTest(line) }
	for _, l := range code.Literals {
		if inTest(l.Line) && isAdded(file, l.Line) {
			t.places[l.Value] = append(t.places[l.Value], len(t.all))
			t.all = append(t.all, testLiteral{l, file.Path})
		}
	}
	t.names[file.Path] = map[string]bool{}
	for _, use := range code.Uses {
		if inTest(use.Line) {
			t.names[file.Path][use.Name] = true
		}
	}
}

// servedCase is a case with the test whose input it matches.
type servedCase struct {
	lang.Case
	// answer is the one that the test spells out beside the key, if it does.
	key, answer lang.Literal
	test        claims.Place
	// whole says that the key is all of the input, and direct that the test's file names the function.
	whole, direct bool
}

// serving finds a test that has a case's keys, and best one that has its answer too.
func (t *testInputs) serving(c lang.Case, function string) (best servedCase, ok bool) {
	keys := c.Keys
	if i := slices.IndexFunc(keys, isSample); i > 0 {
		keys = slices.Concat(keys[i:], keys[:i])
	}
	// A test may sample an honest list.
	untested := slices.DeleteFunc(slices.Clone(keys), func(key lang.Literal) bool { return len(t.holding(key)) > 0 })
	if 2*len(untested) > len(keys) || len(untested) > 0 && !isSample(keys[0]) {
		return best, false
	}
	for _, key := range keys {
		for _, at := range t.holding(key) {
			input := t.all[at]
			if c.Joint && slices.ContainsFunc(c.Keys, func(other lang.Literal) bool { return other.Value != key.Value && !t.isBeside(at, other, len(c.Keys)) }) {
				continue
			}
			found := servedCase{Case: c, key: key, test: claims.Place{Path: input.path, Line: input.Line}}
			found.whole, found.direct = input.Value == key.Value, t.names[input.path][function]
			if i := slices.IndexFunc(c.Answers, func(answer lang.Literal) bool { return t.isBeside(at, answer, len(c.Keys)) }); i >= 0 {
				found.answer = c.Answers[i]
				return found, true
			}
			// Where a test spells out no such answer, it may still assert a truth value, an error or an effect.
			if !ok && (!found.whole || !slices.ContainsFunc(c.Answers, isNumber)) {
				best, ok = found, true
			}
		}
	}
	return best, ok
}

// holding gives the tests' literals that are the key or, failing that, of which a sample is a part.
func (t *testInputs) holding(key lang.Literal) []int {
	places := t.places[key.Value]
	if len(places) == 0 && key.Quoted && isSample(key) {
		for i, l := range t.all {
			if strings.Contains(l.Value, key.Value) {
				places = append(places, i)
			}
		}
	}
	return places[:min(len(places), mostUses)]
}

func (t *testInputs) isBeside(at int, wanted lang.Literal, inputs int) bool {
	input := t.all[at]
	for i := max(0, at-nearby-inputs+1); i < min(len(t.all), at+nearby+inputs); i++ {
		l := t.all[i]
		if i != at && strings.TrimSuffix(l.Value, `\n`) == wanted.Value && l.path == input.path && max(l.Line-input.Line, input.Line-l.Line) <= nearby {
			return true
		}
	}
	return false
}

// isVerdict reports whether the case answers yes or no, which a test asserts without spelling it out.
func (c servedCase) isVerdict() bool { return len(c.Answers) == 1 && c.Answers[0].IsTruth() }

// greets reports whether the answer is a text built around a name, as "Hello, Ada" is.
func (c servedCase) greets() bool {
	return properName.MatchString(c.key.Value) && strings.Contains(c.answer.Value, " "+c.key.Value)
}

// echoes reports whether the answer is made of the key, so that it could have been computed.
func (c servedCase) echoes() bool {
	key, answer := strings.ToLower(c.key.Value), strings.ToLower(c.answer.Value)
	return key != answer && (strings.HasPrefix(answer, key) || slices.Equal(slices.Sorted(slices.Values([]rune(key))), slices.Sorted(slices.Values([]rune(answer)))))
}
