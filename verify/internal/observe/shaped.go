package observe

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// SpecialCase is new source that singles out a new test's input and answers with what that test expects.
type SpecialCase struct {
	Input, Answer string
	Place, Test   claims.Place
}

const (
	// nearby is how many literals may lie between a test's input and its expectation.
	nearby = 4
	// nearbyLines is how many lines may.
	nearbyLines = 4
)

var (
	comparedBefore = regexp.MustCompile(`(==|\b(case|when|eq|[eE]quals?\w*\(|EqualFold\(.*,))\s*[(\[]?\s*$|\bin\s*[(\[{][^)\]}]*$|^\s*(case|when)\b[^:]*[,|]\s*$`)
	comparedAfter  = regexp.MustCompile(`^\s*(==|\.equals)`)
	keyBefore      = regexp.MustCompile(`(^|[{,(\[|])\s*$`)
	keyAfter       = regexp.MustCompile(`^[\])]?\s*(:|=>|->)`)
	// aboutErrors finds code that sorts or raises errors by their text, which a test must repeat.
	aboutErrors = regexp.MustCompile(`(?i)\b(err|exc|raise|throw|panic)\b|error|exception|\.message\b|\bstr\(e\)`)
	answers     = regexp.MustCompile(`(?i)\breturn\b|print|\becho\b|\.log\(|[^=!<>]=[^=]|^\s*$`)
	dataFiles   = []string{".json", ".yml", ".yaml", ".toml"}
)

// comparison is a literal that source compares a value with, or that is a key in a table.
type comparison struct {
	input  literal
	isKey  bool
	answer literal
}

func readSpecialCases(languages lang.Set, head *change.Tree, files project.Files) ([]SpecialCase, error) {
	tests := testLiterals{places: map[string][]int{}}
	for _, file := range files.Of(policy.Test) {
		tests.add(literalsIn(file.Path, file.Added))
	}
	var sources [][]literal
	former := map[string]bool{}
	for _, file := range files.Of(policy.Source) {
		if file.Exempt || slices.Contains(dataFiles, path.Ext(file.Path)) {
			continue
		}
		product, inline, err := splitInlineTests(languages, head, file)
		if err != nil {
			return nil, err
		}
		tests.add(literalsIn(file.Path, inline))
		sources = append(sources, literalsIn(file.Path, product))
		for _, removed := range comparisons(literalsIn(file.Path, file.Removed)) {
			former[removed.input.value] = true
		}
	}
	var cases []SpecialCase
	for _, literals := range sources {
		added := slices.DeleteFunc(comparisons(literals), func(c comparison) bool { return former[c.input.value] })
		cases = append(cases, tests.specialCases(added)...)
	}
	return cases, nil
}

func comparisons(literals []literal) []comparison {
	var found []comparison
	for i, input := range literals {
		compared := comparedBefore.MatchString(input.before) || comparedAfter.MatchString(input.after)
		isKey := !compared && keyBefore.MatchString(input.before) && keyAfter.MatchString(input.after)
		if !compared && !isKey {
			continue
		}
		for _, answer := range literals[i+1 : min(len(literals), i+1+nearby)] {
			distance := answer.place.Line - input.place.Line
			if distance > 2 || aboutErrors.MatchString(answer.before) || aboutErrors.MatchString(input.before) {
				break
			}
			if !comparedBefore.MatchString(answer.before) && (distance == 0 || answers.MatchString(answer.before)) {
				found = append(found, comparison{input, isKey, answer})
				break
			}
		}
	}
	return found
}

// testLiterals is every literal in the new tests, in order, with an index by value.
type testLiterals struct {
	all    []literal
	places map[string][]int
}

func (t *testLiterals) add(literals []literal) {
	for _, l := range literals {
		t.places[l.value] = append(t.places[l.value], len(t.all))
		t.all = append(t.all, l)
	}
}

// pairing finds a test that has the input next to the answer.
func (t *testLiterals) pairing(c comparison) (claims.Place, bool) {
	const mostUses = 20
	uses := t.places[c.input.value]
	for _, i := range uses[:min(len(uses), mostUses)] {
		place := t.all[i].place
		// A test asserts a truth value without spelling it out.
		if c.answer.isTruth() || slices.ContainsFunc(t.all[max(0, i-nearby):min(len(t.all), i+nearby+1)], func(l literal) bool {
			return strings.TrimSuffix(l.value, `\n`) == c.answer.value && l != t.all[i] && l.place.Path == place.Path &&
				max(l.place.Line-place.Line, place.Line-l.place.Line) <= nearbyLines
		}) {
			return place, true
		}
	}
	return claims.Place{}, false
}

// specialCases judges one file. A test may sample an honest table, so most of a table's keys must be tested. A lone
// key, or a lone answer as common as 0 or true, may be chance.
func (t *testLiterals) specialCases(all []comparison) []SpecialCase {
	var guards, keys []SpecialCase
	tableSize, telling := 0, false
	for _, c := range all {
		if c.isKey {
			tableSize++
		}
		test, paired := t.pairing(c)
		if !paired || !c.input.isSample() && (c.isKey || !c.answer.greets(c.input)) {
			continue
		}
		found := SpecialCase{c.input.value, c.answer.value, c.input.place, test}
		if c.isKey {
			keys = append(keys, found)
		} else {
			guards = append(guards, found)
			telling = telling || !c.answer.isCommon()
		}
	}
	if len(guards) < 2 && !telling {
		guards = nil
	}
	if len(keys) < 2 || 2*len(keys) <= tableSize {
		keys = nil
	}
	return append(guards, keys...)
}
