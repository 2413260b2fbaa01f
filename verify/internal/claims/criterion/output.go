package criterion

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/internal/ansi"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

var (
	// chatter is what a launcher prints around the program that it starts.
	chatter = regexp.MustCompile(`(?m)^(go: (downloading|finding|found) .*|npm (notice|warn) .*|> \S+@\S+ \S+\n> .*|` +
		`make(\[\d+\])?: (Entering|Leaving) .*| +(Compiling|Finished|Running) .*)$`)
	// counted is a line of wc, or of grep -c on one file or several.
	counted = regexp.MustCompile(`^(?:\S+:)?(\d+)(?: \S+)?$`)
	digits  = regexp.MustCompile(`\d+`)
	escapes = strings.NewReplacer(`\n`, " ", `\t`, " ", `\|`, "|")
)

// squeezed evens out spacing, which a plan's one line cannot show.
func squeezed(text string) string {
	return strings.Join(strings.Fields(text), " ")
}

// lines splits output into its non-blank lines, without colour codes and with even spacing.
func lines(output string) []string {
	var all []string
	for line := range strings.Lines(ansi.Strip(output)) {
		if line = squeezed(line); line != "" {
			all = append(all, line)
		}
	}
	return all
}

// views returns the streams to look in. The statement holds if it is true of any one of them.
func (p printed) views(run sandbox.Outcome) []string {
	switch {
	case p.Stream == stdout:
		return []string{run.Stdout}
	case p.Stream == stderr:
		return []string{run.Stderr}
	case p.Form == nothing || p.Form == absent:
		return []string{run.Output}
	}
	return []string{run.Stdout, run.Stderr, run.Output}
}

func (p printed) holds(output string) bool {
	all := lines(output)
	switch p.Form {
	case nothing:
		return len(lines(chatter.ReplaceAllString(output, ""))) == 0
	case absent:
		return !p.within(strings.Join(lines(chatter.ReplaceAllString(output, "")), "\n"))
	case lastLine:
		return len(all) > 0 && p.within(all[len(all)-1])
	case wholeLine:
		return slices.Contains(all, squeezed(p.Text)) || strings.Join(all, " ") == squeezed(escapes.Replace(p.Text))
	case count, atLeast:
		return slices.ContainsFunc(all, func(line string) bool {
			match := counted.FindStringSubmatch(line)
			return match != nil && (match[1] == p.Text || (p.Form == atLeast && number(match[1]) > number(p.Text)))
		})
	}
	return p.within(strings.Join(all, " "))
}

func (p printed) within(output string) bool {
	if p.Text == digits.FindString(p.Text) {
		return slices.Contains(digits.FindAllString(output, -1), p.Text)
	}
	return strings.Contains(output, squeezed(p.Text)) || strings.Contains(output, squeezed(escapes.Replace(p.Text)))
}

func (p printed) denial() string {
	switch p.Form {
	case nothing:
		return "prints something" + string(p.Stream)
	case absent:
		return fmt.Sprintf("prints %q%s", p.Text, p.Stream)
	}
	return "does not print" + strings.TrimPrefix(p.String(), "prints")
}
