package plan

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

const (
	stageWord = `(?:phase|stage|part|chunk|milestone)`
	number    = `\d+(?:\.\d+)*[a-z]?\b`
	// some is "task 3", "tasks (3-7)" or "phases 2 and 3". It captures the noun and the numbers.
	some = `\b(task|` + stageWord + `)s? \(?#?(` + number + `(?:(?:,? and |, ?| ?[-–&] ?| to | through )(?:tasks? )?` + number + `)*)\)?`
	// elsewhere is a place for work that is not this change.
	elsewhere = `(?:later\b|(?:an? |the )?(?:follow-?up|(?:later|next|separate|future|fresh|new|another|second) (?:pr|pull request|change|branch|release))\b)`
	putOff    = `(?:deferred|postponed|descoped|out of scope)`
)

var (
	// The verb must stand right beside the numbers, so that "Task 2: defer loading" and "task 3 is not deferred" say nothing.
	leftOut = []*regexp.Regexp{
		regexp.MustCompile(`(?i)` + some + `(?: \([^()]*\))?:? (?:(?:is|are|was|were|will|be|has|have|been|remains?|now) )*` +
			`(?:` + putOff + `(?:$|[^\w ]| (?:to|until|for|because|since|as|and|in|here)\b| \W)|` +
			`(?:left|moved?|continues?|follows?|comes?|lands?|done) (?:(?:for|to|in|on) )?` + elsewhere + `|not (?:part of|in|included in) this\b)`),
		regexp.MustCompile(`(?i)(?:^|[,:] |\b(?:we|i|and) )(?:defer(?:s|red|ring)?|postpone[sd]?):? ` + some),
		regexp.MustCompile(`(?i)\bleav(?:es?|ing) ` + some + ` (?:for|to) ` + elsewhere),
	}
	delivered = []*regexp.Regexp{
		regexp.MustCompile(`(?i)\b(?:deliver|implement|cover|ship|land|contain)s? only ` + some),
		regexp.MustCompile(`(?i)(?:^|\(|\b(?:deliver|implement|cover|ship|land|contain)s? )` + some + ` only(?:$|[^\w ])`),
		regexp.MustCompile(`(?i)\bthis (?:pr|pull request|change|branch) (?:only )?(?:delivers|implements|covers|ships|lands|contains|is) (?:only )?` + some),
	}
	// markedDeferred is a task's own heading or status line.
	markedDeferred = regexp.MustCompile(`(?i)(?:[(\[]|[—–] |- )` + putOff + `(?:[)\]:,]| to\b| until\b|$)|^\W*(?:status\W*)?` + putOff + `(?:$|[:.,]| to\b| until\b| [—–(-])`)
	numberRange    = regexp.MustCompile(`(?i)(` + number + `)(?:(?: ?[-–] ?| to | through )(?:tasks? )?(` + number + `))?`)
	// letteredID is an id such as T012, which says "task" by itself.
	letteredID    = regexp.MustCompile(`\b(?:(?i:tasks?) )?T-?(\d+)`)
	sentenceBreak = regexp.MustCompile(`[.;!]\s+|\n\s*\n|\n\s*[-*] `)
)

// Deferrals finds the tasks that a text, such as a commit's message, leaves for later. It gives the sentence that says
// so by the task's id.
func Deferrals(text string, tasks []claims.Task) map[string]string {
	deferred := map[string]string{}
	for _, sentence := range sentenceBreak.Split(text, -1) {
		sentence = strings.Join(strings.Fields(sentence), " ")
		spelled := letteredID.ReplaceAllString(strings.NewReplacer("`", "", "**", "").Replace(sentence), "task $1")
		later, now := tasksNamed(leftOut, spelled, tasks), tasksNamed(delivered, spelled, tasks)
		for _, task := range tasks {
			if later[task.ID] || len(now) > 0 && !now[task.ID] {
				deferred[task.ID] = sentence
			}
		}
	}
	return deferred
}

// OwnDeferrals finds the tasks that a plan itself leaves for later: in a sentence, a task's heading or its status.
func OwnDeferrals(data []byte, tasks []claims.Task) map[string]string {
	document, err := markdown.Parse(data)
	if err != nil {
		return nil
	}
	deferred := Deferrals(strings.ReplaceAll(Prose(document), "\n", "\n\n"), tasks)
	for _, s := range detachTasks(document) {
		marks := []*markdown.Node{s.node}
		for i, node := range s.node.Children {
			if node.Kind != markdown.Code && (i == 0 || strings.EqualFold(node.Label, "status")) {
				marks = append(marks, node)
			}
		}
		if i := slices.IndexFunc(marks, func(node *markdown.Node) bool { return markedDeferred.MatchString(node.Text) }); i >= 0 {
			deferred[s.id] = marks[i].Text
		}
	}
	return deferred
}

func tasksNamed(patterns []*regexp.Regexp, sentence string, tasks []claims.Task) map[string]bool {
	named := map[string]bool{}
	for _, pattern := range patterns {
		for _, m := range pattern.FindAllStringSubmatch(sentence, maxTasks) {
			for _, span := range numberRange.FindAllStringSubmatch(strings.ToLower(m[2]), maxTasks) {
				for _, task := range tasks {
					id := task.Stage
					if strings.EqualFold(m[1], "task") {
						id = strings.TrimLeft(task.ID, "T-")
					}
					if within(id, span[1], span[2]) {
						named[task.ID] = true
					}
				}
			}
		}
	}
	return named
}

// within says that an id is first, or lies from first to last. Task 3b and task 3.1 are part of task 3.
func within(id, first, last string) bool {
	whole := func(text string) int {
		digits, _, _ := strings.Cut(strings.TrimRight(text, "abcdefghijklmnopqrstuvwxyz"), ".")
		value, _ := strconv.Atoi(digits)
		return value
	}
	if last == "" {
		return id != "" && (id == first || strconv.Itoa(whole(id)) == first)
	}
	return id != "" && whole(first) <= whole(id) && whole(id) <= whole(last)
}

var citation = []*regexp.Regexp{regexp.MustCompile(`(?i)` + some)}

// Cited finds the tasks that a text, such as a commit's message, names by their ids.
func Cited(text string, tasks []claims.Task) map[string]bool {
	return tasksNamed(citation, stageNumbers.ReplaceAllString(letteredID.ReplaceAllString(text, "task $1"), ""), tasks)
}

var stageNumbers = regexp.MustCompile(`(?i)` + stageWord)
