package shell

import (
	"regexp"
	"slices"
	"strings"
)

// Repeats says whether a script starts another's one test command just as that does, and no other tests. Options that
// match idle may differ, a well-known linter may come before it, and anything may follow once it has passed.
func (s Script) Repeats(other Script, idle []*regexp.Regexp) bool {
	plain := func(command string) []string {
		return slices.DeleteFunc(strings.Split(command, " "), func(word string) bool {
			return slices.ContainsFunc(idle, func(option *regexp.Regexp) bool { return option.MatchString(word) })
		})
	}
	tests := slices.DeleteFunc(slices.Clone(s.Calls), func(call Call) bool { return call.Kind != Test })
	if len(other.Calls) != 1 || len(tests) != 1 || strings.ContainsAny(s.Key, "\n;|") {
		return false
	}
	for command := range strings.SplitSeq(s.Key, " && ") {
		if slices.Equal(plain(command), plain(other.Key)) {
			return true
		}
		if !slices.ContainsFunc(s.Calls, func(call Call) bool {
			return call.Text == command && call.Kind == Lint && strings.HasPrefix(command, call.Program+" ") && (IsTool(call.Program) || strings.HasPrefix(command, "go vet "))
		}) {
			break
		}
	}
	return false
}
