package pantheon

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// phasePlan is a PLAN.md.
type phasePlan struct {
	claims.Plan
	status field
	// needs has each task's dependencies, and numbered each task's id by the number in its heading. Ids are keys.
	needs    map[string][]string
	numbered map[string]string
	// order has the ids as the plan does, short has each by its short form, and prefixes the letters that open them.
	order    []string
	short    map[string]string
	prefixes map[string]bool
}

var (
	phaseLabel = regexp.MustCompile(`(?im)^[\W_]*phase(?: id)?[*_]*:`)
	filesLabel = regexp.MustCompile(`(?im)^[\W_]*files expected(?:\b|_)`)
	fastStatus = regexp.MustCompile(`(?im)^[\W_]*(?:plan )?status[\W_]+auto[-_ ]approved(?:\b|_)`)
	nothing    = markdown.Vocabulary{"none", "n a", "no", "nenhum", "nenhuma", "manual"}
)

// Plan reads a plan in Pantheon's format. It is not recognised if it lacks that format's labels.
func Plan(path string, data []byte) (read claims.Plan, recognised bool, err error) {
	if !isPlan(data) {
		return claims.Plan{}, false, nil
	}
	parsed, err := parsePlan(path, data)
	return parsed.Plan, true, err
}

func isPlan(data []byte) bool {
	text := markdown.Text(data)
	return phaseLabel.MatchString(text) && filesLabel.MatchString(text) || fastStatus.MatchString(text)
}

func parsePlan(path string, data []byte) (phasePlan, error) {
	p := phasePlan{
		Plan: claims.Plan{Path: path}, needs: map[string][]string{},
		numbered: map[string]string{}, short: map[string]string{}, prefixes: map[string]bool{},
	}
	doc, err := parseDocument(data)
	switch {
	case err != nil:
		return p, err
	case len(doc.sections) == 0:
		return p, plan.ErrNoTasks
	}
	if err := plan.CheckTasks(len(doc.sections)); err != nil {
		return p, err
	}
	// Only what all plans share is taken from the common reading, which could mistake a rollback for a check.
	common, _ := plan.Parse(path, data)
	p.Title, p.Goal, p.Amendments = common.Title, common.Goal, common.Amendments
	p.status = fieldOf(doc.own, "status", "plan status")
	for _, s := range doc.sections {
		p.add(s)
	}
	if err := plan.CheckCounts(p.Plan); err != nil {
		return phasePlan{Plan: claims.Plan{Path: path}}, err
	}
	for _, s := range doc.sections {
		p.needs[key(s.id)] = p.named(dependencies(s))
	}
	return p, nil
}

func (p *phasePlan) add(s section) {
	task := claims.Task{
		ID: s.id, Title: s.title, Line: s.Line,
		Files: filesUnder(s.Node, markdown.Vocabulary{"files expected", "expected files", "files", "file"}),
		Prose: fieldOf(s.Node, "description").text,
	}
	if criteria := s.Field(markdown.Vocabulary{"acceptance criteria"}); criteria != nil {
		task.Criteria = slices.DeleteFunc(plan.Criteria(criteria), func(c claims.Criterion) bool { return rollback.Starts(c.Text) })
	}
	for _, criterion := range task.Criteria {
		task.Prose += "\n" + criterion.Text
	}
	p.Tasks = append(p.Tasks, task)
	p.numbered[s.number] = key(s.id)
	p.needs[key(s.id)], p.order = nil, append(p.order, key(s.id))
	p.shorten(key(s.id))
	verification := s.Field(markdown.Vocabulary{"verification command", "verification commands", "verification", "verify"})
	if verification == nil {
		return
	}
	for _, script := range scripts(verification) {
		place := claims.Place{Path: p.Path, Line: script.line}
		if text := portable(script.text); text != "" {
			p.Commands = append(p.Commands, claims.Command{Script: text, Place: place, Task: s.id})
		}
	}
}

// isFast says that the plan took the fast track, which has no audit and no fixed layout.
func (p phasePlan) isFast() bool { return p.status.says(markdown.Vocabulary{"auto approved"}) }

// maxBraces bounds the lists in a pattern, each of which multiplies the cost of a match. Past it, any ending matches.
const maxBraces = 2

// covering tells the paths that a file list names, by themselves, by folder or by pattern.
func covering(files []claims.PlannedFile) func(string) bool {
	exact := map[string]bool{}
	var patterns []string
	for _, file := range files {
		exact[file.Path] = true
		switch fixed, _, _ := strings.Cut(file.Path, "{"); {
		case !isPattern(file.Path):
		case strings.Count(file.Path, "{") > maxBraces:
			patterns = append(patterns, fixed+"*", fixed+"*/**")
		case strings.HasSuffix(file.Path, "/"):
			patterns = append(patterns, file.Path+"**")
		default:
			patterns = append(patterns, file.Path)
		}
	}
	return func(file string) bool {
		for i := range len(file) {
			if file[i] == '/' && exact[file[:i+1]] {
				return true
			}
		}
		return exact[file] || exact[file+"/"] ||
			slices.ContainsFunc(patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, file) })
	}
}

func isPattern(file string) bool { return strings.ContainsAny(file, "*{") }

// filesUnder reads every file list that has one of the labels.
func filesUnder(node *markdown.Node, labels markdown.Vocabulary) []claims.PlannedFile {
	var files []claims.PlannedFile
	node.Walk(func(child *markdown.Node) bool {
		isList := labels.Is(markdown.Outside(child.Label))
		if isList {
			files = append(files, plan.Files(child)...)
		}
		return !isList
	})
	return files
}
