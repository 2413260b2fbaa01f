package control

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// successors holds, for each test whose name is gone, a new one in its place that may be the same test.
func (f *testFile) successors(sources []*source, renames Renames) map[string]declared {
	project := map[string]bool{}
	for _, s := range sources {
		for _, function := range s.before {
			project[function.BareName()] = true
		}
	}
	is := map[string]declared{}
	for name, now := range f.is {
		is[name] = now.under(renames)
	}
	found := map[string]declared{}
	for name, span := range pairUp(f.before, f.after,
		func(old, now lang.Span) bool { return f.was[old.Name].nameless() == is[now.Name].nameless() },
		func(old, now lang.Span) bool { return resembles(f.was[old.Name], is[now.Name]) },
		func(old, now lang.Span) bool { return callsTheSame(f.was[old.Name], is[now.Name], project) },
	) {
		found[name] = f.is[span.Name]
	}
	return found
}

// pairUp gives each declaration whose name is gone at most one new one that stands after the same lasting neighbour.
// The ways to match are tried in order.
func pairUp(before, after []lang.Span, ways ...func(old, now lang.Span) bool) map[string]lang.Span {
	gone, arrived := byNeighbour(before, namesIn(after)), byNeighbour(after, namesIn(before))
	pairs := map[string]lang.Span{}
	for neighbour, olds := range gone {
		free := arrived[neighbour]
		for _, matches := range ways {
			for _, old := range olds {
				if _, paired := pairs[old.Name]; paired {
					continue
				}
				if i := slices.IndexFunc(free, func(now lang.Span) bool { return matches(old, now) }); i >= 0 {
					pairs[old.Name] = free[i]
					free = slices.Delete(free, i, i+1)
				}
			}
		}
	}
	return pairs
}

// byNeighbour groups the spans that do not last by the name of the last one before them that does.
func byNeighbour(spans []lang.Span, lasts map[string]bool) map[string][]lang.Span {
	groups, neighbour := map[string][]lang.Span{}, ""
	for _, span := range spans {
		if lasts[span.Name] {
			neighbour = span.Name
		} else {
			groups[neighbour] = append(groups[neighbour], span)
		}
	}
	return groups
}

func namesIn(spans []lang.Span) map[string]bool {
	names := map[string]bool{}
	for _, span := range spans {
		names[span.Name] = true
	}
	return names
}

// nameless is the text without the declared name.
func (d declared) nameless() string {
	name := d.Name
	if !strings.Contains(d.text, name) {
		name = d.BareName()
	}
	return strings.Replace(d.text, name, "", 1)
}

// under is a new test as it would read with the old names of the functions.
func (d declared) under(renames Renames) declared {
	return declared{d.Span, string(renames.back([]byte(d.text)))}
}

var called = regexp.MustCompile(`[\w$]+\(`)

// callsTheSame says whether a new test calls each function of the changed source that the old one did. Where the old
// one names none, as when it starts a program, all that it calls counts, but for its assertions.
func callsTheSame(old, now declared, project map[string]bool) bool {
	calls := slices.DeleteFunc(called.FindAllString(old.nameless(), -1), assertion.MatchString)
	if own := slices.DeleteFunc(slices.Clone(calls), func(call string) bool { return !project[strings.TrimSuffix(call, "(")] }); len(own) > 0 {
		calls = own
	}
	stillCalled := setOf(called.FindAllString(now.text, -1))
	return len(calls) > 0 && !slices.ContainsFunc(calls, func(call string) bool { return !stillCalled[call] })
}

var (
	literal         = regexp.MustCompile(`"[^"\n]*"|'[^'\n]*'|\b\d+\b`)
	token           = regexp.MustCompile(`[\pL\pN_$]+|[<>=!]+|[-+*/%]`)
	trailingComment = regexp.MustCompile(`(?m)(^|\s)(//|#) .*`)
)

// resembles says whether a new declaration kept most of an old one's words and half of its values. It decides only
// where no run can.
func resembles(old, now declared) bool {
	return kept(word, old, now) >= 0.6 && kept(literal, old, now) >= 0.5
}

func kept(pattern *regexp.Regexp, old, now declared) float64 {
	wanted := setOf(pattern.FindAllString(old.nameless(), -1))
	delete(wanted, `""`)
	delete(wanted, "''")
	missing := maps.Clone(wanted)
	for _, found := range pattern.FindAllString(now.text, -1) {
		delete(missing, found)
	}
	return 1 - float64(len(missing))/float64(max(1, len(wanted)))
}

// onlyGained says whether all the names, values and operators of one text are in another, in the same order.
func onlyGained(before, after string) bool {
	wanted := token.FindAllString(trailingComment.ReplaceAllString(before, ""), -1)
	for _, found := range token.FindAllString(trailingComment.ReplaceAllString(after, ""), -1) {
		if len(wanted) > 0 && wanted[0] == found {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

// setting opens a line that gives a name its value.
var setting = regexp.MustCompile(`^\s*(?:\w+ )?[\w."']+\s*(?::?=|:)[^=]`)

// handsOverInputs says that a test only gives some names other values, and that new tests which pass take up the old ones.
func (f *testFile) handsOverInputs(old, now declared, atHead Results) bool {
	takenUp := map[string]bool{}
	for name, test := range f.is {
		if _, isOld := f.was[name]; !isOld && name != now.Name && atHead.ByName[name] == testresult.Passed {
			for line := range strings.SplitSeq(test.text, "\n") {
				takenUp[strings.TrimSpace(line)] = true
			}
		}
	}
	return slices.EqualFunc(strings.Split(old.nameless(), "\n"), strings.Split(now.nameless(), "\n"), func(before, after string) bool {
		name := setting.FindString(before)
		return before == after || name != "" && strings.HasPrefix(after, name[:len(name)-1]) && takenUp[strings.TrimSpace(before)]
	})
}
