package bench

import (
	"fmt"
	"maps"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/proofmark/proofmark/internal/scenario"
)

// A project has a program and some areas, each with a source file and a file of tests that wait.
const areas, testsOfArea = 20, 10

// language says how a project is written and run. In its texts, {area}, {unit} and {name} stand for the area, a file's
// stem and a function or test, and {call}, {want}, {value} and {wait} for the parts of one.
type language struct {
	name  string
	needs []string
	// lanes is how many test files its runner starts at once.
	lanes    int
	manifest files

	sourcePath, sourceHead, function string
	testPath, testHead, test, call   string
	// helper is a function of a test file, and helped a call that goes through it.
	helper, helped string
	// The program prints one line for each function that is wired into it.
	programPath, programHead, programLine, programTail string

	suite, byHand, verification  string
	runProgram, runTest, runFile string
}

// project is a pull request being written.
type project struct {
	language
	wait time.Duration
	tree files
	// written holds the files of the next commit.
	written files
	wired   string
}

// place is a source file with its tests.
type place struct{ area, unit string }

func areaOf(index int) place {
	name := "area" + string(rune('a'+index))
	return place{name, name}
}

func (at place) fill(text string, pairs ...string) string {
	return strings.NewReplacer(append(pairs, "{area}", at.area, "{unit}", at.unit)...).Replace(text)
}

func (p *project) write(path, text string) {
	p.tree[path], p.written[path] = text, text
}

func (p *project) add(at place, path, head, text string) string {
	path = at.fill(path)
	if p.tree[path] == "" {
		p.tree[path] = at.fill(head)
	}
	p.write(path, p.tree[path]+text)
	return path
}

func (p *project) addFunction(at place, name, value string) string {
	return p.add(at, p.sourcePath, p.sourceHead, at.fill(p.function, "{name}", name, "{value}", value))
}

func (p *project) callOf(at place, function string, argument int) string {
	return at.fill(p.call, "{name}", function, "{value}", strconv.Itoa(argument))
}

func (p *project) addTest(at place, name, call string, want int) string {
	return p.add(at, p.testPath, p.testHead, at.fill(p.test,
		"{name}", name, "{call}", call, "{want}", strconv.Itoa(want), "{wait}", strconv.FormatInt(p.wait.Milliseconds(), 10)))
}

// wire makes the program print a function of the first area.
func (p *project) wire(name string) string {
	p.wired += areaOf(0).fill(p.programLine, "{name}", name)
	p.write(p.programPath, areaOf(0).fill(p.programHead)+p.wired+p.programTail)
	return p.programPath
}

func (p *project) commit(h *history, branch, message string) {
	h.Commit(branch, message, p.written)
	p.written = files{}
}

// job does one task's work. The number is the task's own.
type job func(p *project, number int) task

// newCommand adds a function to an old file and to the program, and its test to an old file.
func newCommand(p *project, number int) task {
	at, name := areaOf(0), fmt.Sprintf("Plus%dMore", number)
	return task{
		modify: []string{p.addFunction(at, name, fmt.Sprint("count + ", number)), p.wire(name)},
		test:   []string{p.addTest(at, name, p.callOf(at, name, 40), 40+number)},
		criteria: []string{
			"`" + at.fill(p.runTest, "{name}", name) + "` passes",
			fmt.Sprintf("`%s` prints `%s %d`", p.runProgram, name, 7+number),
			"`" + name + "` takes any count",
		},
	}
}

// fix edits an old function, and adds a test to its old file.
func fix(p *project, number int) task {
	at := areaOf(number)
	source := at.fill(p.sourcePath)
	p.write(source, strings.Replace(p.tree[source], "count * 3", "count % 1000 * 3", 1))
	return task{
		modify:   []string{source},
		test:     []string{p.addTest(at, "WrapsAround", p.callOf(at, "Scale", 1005), 15)},
		criteria: []string{"`" + at.fill(p.runFile) + "` exits 0"},
	}
}

// revise changes what an old function answers, and so an old test.
func revise(p *project, number int) task {
	at := areaOf(number)
	source, test := at.fill(p.sourcePath), at.fill(p.testPath)
	p.write(source, strings.Replace(p.tree[source], "count * 3", "count % 9 * 3", 1))
	p.write(test, strings.NewReplacer("!= 27 ", "!= 0 ", ", 27)", ", 0)").Replace(p.tree[test]))
	return task{modify: []string{source}, test: []string{test}, criteria: []string{"`" + at.fill(p.runFile) + "` passes"}}
}

// newFile adds a source file and a test file.
func newFile(p *project, number int) task {
	at := place{areaOf(number).area, fmt.Sprint("square", number)}
	source := p.addFunction(at, "Square", "count * count")
	p.addTest(at, "SquareOfTwelve", p.callOf(at, "Square", 12), 144)
	return task{
		create:   []string{source, p.addTest(at, "SquareOfNine", p.callOf(at, "Square", 9), 81)},
		criteria: []string{"`" + p.suite + "` exits 0"},
	}
}

// newFunction adds a function to an old file, and its test with a helper to another.
func newFunction(p *project, number int) task {
	at := areaOf(number)
	p.add(at, p.testPath, p.testHead, p.helper)
	return task{
		modify:   []string{p.addFunction(at, "Less", "count - 4")},
		test:     []string{p.addTest(at, "LessByFour", at.fill(p.helped, "{call}", p.callOf(at, "Less", 25)), 42)},
		criteria: []string{"`" + p.suite + "` passes", "A count below four gives a negative one"},
	}
}

// oneMore adds a function and its test to the files of one area.
func oneMore(p *project, number int) task {
	at, name := areaOf(number%areas), fmt.Sprintf("Plus%dMore", number)
	p.addFunction(at, name, fmt.Sprint("count + ", number))
	p.addTest(at, name, p.callOf(at, name, 40), 40+number)
	return task{}
}

const proseCriterion = "The counts are right"

// inProse leaves a task no criterion that can be run.
func inProse(do job) job {
	return func(p *project, number int) task {
		done := do(p, number)
		done.criteria = []string{proseCriterion}
		return done
	}
}

// pull creates a repository whose suite waits for as long as given, with a pull request of one task for each job.
// Without a verification it has no plan.
func (l language) pull(tb testing.TB, suite time.Duration, jobs ...job) string {
	p := project{language: l, tree: files{}, written: maps.Clone(l.manifest)}
	p.wait = suite * time.Duration(min(l.lanes, areas)) / (areas * testsOfArea)
	for index := range areas {
		at := areaOf(index)
		p.addFunction(at, "Scale", "count * 3")
		for i := range testsOfArea {
			p.addTest(at, fmt.Sprintf("Scale%dIn%s", i, at.area), p.callOf(at, "Scale", i), 3*i)
		}
	}
	p.wire("Scale")
	var h history
	p.commit(&h, scenario.Base, "Start")
	h.Branch(scenario.Head, "refs/heads/"+scenario.Base)
	r := run{verification: l.verification, record: "exit 0\n"}
	for i, do := range jobs {
		r.tasks = append(r.tasks, do(&p, i+1))
		p.commit(&h, scenario.Head, fmt.Sprintf("Do task %d", i+1))
	}
	if l.verification == "" {
		return h.Create(tb)
	}
	p.written = r.plan()
	maps.Copy(p.written, r.evidence())
	p.commit(&h, scenario.Head, "Record the plan and the evidence")
	return h.Create(tb)
}
