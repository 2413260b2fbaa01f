package control

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/proofmark/proofmark/verify/internal/control/rounds"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// unit is the least that a check can be told to run: a declared test, a file of tests, or the whole check.
type unit struct {
	launcher *launcher
	// path is empty for the whole check, and name for all that is at the path.
	path, name string
	// tests are its tests that pass with the switches in place.
	tests []testresult.Test
	// tainted says that it has one which passes only without them.
	isOwn, tainted bool
	// byTitle says that its name stands for titles, and accompanied that it has failed beside the rest of its file.
	byTitle, accompanied bool
	took                 time.Duration
	// passes counts the switches that it was seen to pass.
	passes int
}

func (u *unit) isSlow() bool { return u.took > time.Second }

func (u *unit) title() string {
	command, _ := strconv.Unquote(run.Brief(u.launcher.asked()))
	if u.byTitle {
		return cmp.Or(u.path, command)
	}
	return cmp.Or(u.name, u.path, command)
}

// survey runs some of a check's tests, or with none the whole check, and notes which switches each one passes.
func (l *lineRun) survey(ctx context.Context, c *launcher, tests []testresult.Test) error {
	step, err := l.runLogging(ctx, c, tests)
	if err != nil {
		return err
	}
	whole := len(tests) == 0
	if whole {
		tests = c.AtHead.Passed()
	}
	seen := l.noteUnits(c, step, tests)
	complete := !step.TimedOut && !l.lacksSome(step, tests) && (len(tests) > 0 || !c.fails(step))
	if c.surveyed = whole && complete; !complete {
		l.effects[step.ID], l.out.Why = NoResult, fmt.Sprintf("%s does not pass with the switches in place", run.Brief(c.asked()))
	}
	const mostLogged = 256 << 20
	files, err := l.head.Collect(ctx, l.switchFolder(), mostLogged)
	at := slices.IndexFunc(files, func(file sandbox.File) bool { return path.Base(file.Path) == "reach" })
	if at < 0 {
		l.out.Why = "the record of the lines that ran is lost or too long"
		return err
	}
	l.readLog(string(files[at].Data), c, seen, step)
	return err
}

// runLogging gets past what only the switches break: edits that do not build, and linters in front of the tests.
func (l *lineRun) runLogging(ctx context.Context, c *launcher, tests []testresult.Test) (step *run.Step, err error) {
	const mostTries = 8
	log := path.Join(l.switchFolder(), "reach")
	l.head.Env = []string{"PROOFMARK_SURVEY=" + log, "PROOFMARK_KEPT=" + l.keptFolder(c)}
	defer func() { l.head.Env = nil }()
	for range mostTries {
		check, expected := c.Check, c.AtHead.Passed()
		if len(tests) > 0 {
			check, _ = c.only(l.languages, tests)
			expected = tests
		}
		logging := l.switchesOn(nil)
		logging.Data = nil
		if err := l.head.Put(ctx, logging, sandbox.File{Path: log, Mode: 0o666}, sandbox.File{Path: path.Join(l.keptFolder(c), ".kept")}); err != nil {
			return nil, err
		}
		l.head.Forget(check.Script)
		if step, err = l.step(ctx, l.head, check, c.forgiven...); err != nil || step.TimedOut {
			return step, err
		}
		if len(tests) > 0 && !c.wholeFiles && len(newFailures(c.AtHead, step)) > 0 {
			l.effects[step.ID], c.wholeFiles = NoResult, true
			continue
		}
		if !step.Failed() || len(expected) > 0 && !l.lacksSome(step, expected) {
			return step, nil
		}
		refusal, looked := trial{Trial: Trial{Edits: l.woven()}}.endedOnLook(step)
		switch {
		case looked && refusal.Code != 0 && !slices.Contains(c.forgiven, refusal):
			c.forgiven = append(c.forgiven, refusal)
		case (len(step.Report.Broken) > 0 || len(step.Report.Tests) == 0 && l.languages.Matches(lang.NotCompiled, step.Output) || len(expected) == 0 && c.Script.Has(shell.Build)) &&
			l.dropUnbuilt(brokenDetail(step)+"\n"+step.Output):
			err = l.head.Put(ctx, l.woven()...)
		case len(step.Report.Tests) > 0 || !c.bypass(l.languages, l.Folders):
			return step, nil
		}
		if l.effects[step.ID] = NoResult; err != nil {
			return nil, err
		}
	}
	return step, nil
}

// entryOf is the path and name by which a test can be chosen. Both are empty if it cannot.
func (l *lineRun) entryOf(test testresult.Test) (file, name string) {
	for file, chosen := range l.languages.Choose([]testresult.Test{test}) {
		if _, sayable := (lang.Chosen{file: chosen}).Narrow(""); sayable && l.languages.Obeys(test.Runner) {
			return file, strings.Join(chosen.Names, "")
		}
	}
	return "", ""
}

// lacksSome goes by declared names and files, since a title or the name of a case may differ from run to run.
func (l *lineRun) lacksSome(step *run.Step, expected []testresult.Test) bool {
	lasting := func(test testresult.Test) [2]string {
		file, name := l.entryOf(test)
		if l.languages.Naming(test) == nil {
			name = ""
		}
		return [2]string{file, name}
	}
	reported := map[[2]string]bool{}
	for _, test := range step.Report.Tests {
		reported[lasting(test)] = true
	}
	return slices.ContainsFunc(expected, func(test testresult.Test) bool { return !reported[lasting(test)] })
}

func (l *lineRun) unitAt(c *launcher, file, name string) rounds.Test {
	index, known := c.units[file+"::"+name]
	if !known {
		index = rounds.Test(len(l.units))
		c.units[file+"::"+name], l.units = index, append(l.units, &unit{launcher: c, path: file, name: name})
		c.byPath[file] = append(c.byPath[file], index)
	}
	return index
}

// noteUnits lists the units that ran in a step.
func (l *lineRun) noteUnits(c *launcher, step *run.Step, expected []testresult.Test) []rounds.Test {
	seen, atHead, reported := map[rounds.Test]bool{}, testresult.IDs(c.AtHead.Passed()), testresult.IDs(c.AtHead.Report.Tests)
	for _, test := range step.Report.Tests {
		// A title that is new in each run can be neither chosen nor compared, but its test may be the one that holds a line.
		stranger := !reported[test.ID()] && test.Status == testresult.Passed && l.languages.Naming(test) == nil
		if !atHead[test.ID()] && !stranger {
			continue
		}
		file, name := l.entryOf(test)
		index := l.unitAt(c, file, name)
		u := l.units[index]
		if !seen[index] {
			seen[index], u.tests, u.byTitle = true, nil, l.languages.Naming(test) == nil
		}
		if u.isOwn = u.isOwn || l.Changed.touch(l.languages, test); test.Status == testresult.Passed && !stranger {
			u.tests = append(u.tests, test)
		} else {
			u.tainted = true
		}
	}
	if len(expected) == 0 {
		index := l.unitAt(c, "", "")
		seen[index], l.units[index].tainted = true, c.fails(step)
	}
	for index := range seen {
		l.units[index].took = step.Duration / time.Duration(len(seen))
	}
	c.start = cmp.Or(c.start, step.Duration)
	return slices.Sorted(maps.Keys(seen))
}

// readLog takes in the lines that lang.Mutations describes. A hook may add "time", a number of seconds and a test.
func (l *lineRun) readLog(log string, c *launcher, seen []rounds.Test, step *run.Step) {
	byPath, byName := map[string][]rounds.Test{}, map[string][]rounds.Test{}
	for _, index := range seen {
		u := l.units[index]
		byPath[u.path], byName[u.name] = append(byPath[u.path], index), append(byName[u.name], index)
	}
	for entry := range setOf(strings.Split(log, "\n")) {
		fields := strings.Split(strings.TrimPrefix(entry, lang.ReachMark), "\t")
		if len(fields) != 3 {
			continue
		}
		file, name, _ := strings.Cut(l.fromRoot(fields[2]), "::")
		name = lang.PlainName(name)
		var sure []rounds.Test
		if index, known := c.units[file+"::"+name]; known && file != "" {
			sure = []rounds.Test{index}
		} else if file == "" && name != "" {
			sure = byName[name]
		}
		if took, err := time.ParseDuration(fields[1] + "s"); fields[0] == "time" && err == nil && len(sure) == 1 && name != "" {
			l.units[sure[0]].took = took
		}
		edit, err := strconv.Atoi(fields[0])
		if err != nil {
			continue
		}
		program := l.isProgram(fields[1])
		l.outlives[edit] = l.outlives[edit] || len(byPath[file]) == 0 || file == ""
		var loose []rounds.Test
		switch {
		// The tests of one file share fixtures and caches, so one may notice what another ran.
		case file != "" && len(byPath[file]) > 0 && (len(sure) == 0 || l.languages.IsCode(file)):
			loose = byPath[file]
		case len(sure) > 0:
		case len(seen) == 1 && l.units[seen[0]].path == "":
			sure = seen
		case program && !c.fails(step):
			sure = l.wholeOf(c, step)
		case c.hasSeveralParts() && !c.fails(step):
			// It may be a command beside the tests that passed it.
			loose = slices.Concat(seen, l.wholeOf(c, step))
		default:
			loose = seen
		}
		l.notePass(edit, program, sure, loose)
	}
}

func (l *lineRun) wholeOf(c *launcher, step *run.Step) []rounds.Test {
	whole := l.unitAt(c, "", "")
	l.units[whole].took = max(step.Duration, c.AtHead.Duration)
	return []rounds.Test{whole}
}

func (l *lineRun) notePass(edit int, program bool, sure, loose []rounds.Test) {
	if l.sure[edit] == nil {
		l.sure[edit], l.loose[edit] = map[rounds.Test]bool{}, map[rounds.Test]bool{}
	}
	reach := l.out.Reached[edit]
	reach.Program = reach.Program || program
	for i, index := range slices.Concat(sure, loose) {
		u := l.units[index]
		isSure, usable := i < len(sure), len(u.tests) > 0 || !u.tainted
		if isSure && !l.sure[edit][index] {
			u.passes, reach.Tests = u.passes+1, append(reach.Tests, u.title())
		}
		l.out.Doubtful[edit] = l.out.Doubtful[edit] || u.tainted && (isSure || len(sure) == 0)
		if usable && isSure {
			l.sure[edit][index] = true
		} else if usable {
			l.loose[edit][index] = true
		}
	}
	l.out.Reached[edit] = reach
}

// fromRoot goes by the last folders of the checkout's path, since a program may have resolved links before those.
func (l *lineRun) fromRoot(file string) string {
	dir := l.head.Dir()
	if _, inside, found := strings.Cut(file, path.Join(path.Base(path.Dir(dir)), path.Base(dir))+"/"); found {
		return inside
	}
	return file
}

// isProgram is false of a script of tests, and of a tool that the project has installed.
func (l *lineRun) isProgram(started string) bool {
	file := l.fromRoot(started)
	installed := l.languages.Any(func(language *lang.Language) bool {
		return language.Packages != "" && strings.Contains(file, language.Packages+"/")
	})
	return file != "" && !installed && (!l.languages.IsCode(file) || project.Path(l.languages, file) != policy.Test)
}
