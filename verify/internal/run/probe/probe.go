// Package probe runs a command so that the test runners it starts report every test by name. Hooks in the runners
// write to files in the workspace's scratch folder, so the command prints and exits as it would without them.
package probe

import (
	"context"
	"crypto/rand"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

const (
	resultsLimit = 256 << 20
	junitTimeout = time.Minute
)

var (
	//go:embed hooks
	hooks embed.FS
	//go:embed shim.sh
	shim []byte
)

// Run runs the command and returns how it ended and what its outermost test runners reported, through a hook or in
// JUnit files. With neither, the report comes from the command's output.
func Run(ctx context.Context, languages lang.Set, ws sandbox.Workspace, command sandbox.Command) (sandbox.Outcome, testresult.Report, error) {
	home := path.Join(ws.Scratch(), "probe")
	results := path.Join(home, "results", rand.Text())
	if err := install(ctx, languages, ws, home, results); err != nil {
		return sandbox.Outcome{}, testresult.Report{}, fmt.Errorf("install the test hooks: %w", err)
	}
	env := []string{"PROOFMARK_HOOKS=" + path.Join(home, "hooks"), "PROOFMARK_RESULTS=" + results}
	outcome, err := ws.Run(ctx, sandbox.Command{
		// On the script's first line, so that the shell's messages keep their line numbers.
		Script:     `. "$PROOFMARK_HOOKS/env.sh"; ` + command.Script,
		Env:        append(env, command.Env...),
		Timeout:    command.Timeout,
		Privileged: command.Privileged,
	})
	if err != nil {
		return outcome, testresult.Report{}, err
	}
	report, err := collect(ctx, languages, ws, results, sandbox.Command{Env: env, Privileged: command.Privileged}, outcome.ExitCode == 0)
	if err != nil {
		return outcome, testresult.Report{}, fmt.Errorf("collect the test results: %w", err)
	}
	if len(report.Runners)+len(report.Rounds) == 0 {
		report = testresult.Merge(report, relative(languages.ParseOutput(outcome.Output), ws.Dir()))
		report.Unloaded = report.Unloaded || len(report.Runners) == 0 && outcome.ExitCode != 0 && languages.PrintsLoad(outcome.Output)
	}
	if closesPipe.MatchString(command.Script) && !outcome.TimedOut {
		report.Tests = slices.DeleteFunc(report.Tests, func(test testresult.Test) bool { return cutOff.MatchString(test.Detail) })
		report.Broken = slices.DeleteFunc(report.Broken, func(suite testresult.Broken) bool { return cutOff.MatchString(suite.Detail) })
	}
	return outcome, report, nil
}

// Shimming sends the calls that name a shimmed program by a path through the shim, which stands only on the PATH.
func Shimming(languages lang.Set, script shell.Script) shell.Script {
	return script.Launched(`${PROOFMARK_HOOKS:+/bin/sh "$PROOFMARK_HOOKS/by-path.sh"} `, func(program string) bool {
		folder, name := path.Split(program)
		return folder != "" && languages.Any(func(l *lang.Language) bool { return slices.Contains(l.Shimmed, name) })
	})
}

// A reader that stops early ends the runner in the middle of a test, which then has no result.
var (
	closesPipe = regexp.MustCompile(`[^|]\|&?\s*(head\b|grep\s[^|;&\n]*\B-(\w*[qm]|-quiet|-max-count))`)
	cutOff     = regexp.MustCompile(`^` + testresult.Unfinished + `|BrokenPipeError|\bEPIPE\b`)
)

// install writes the hooks for every command, since Restore or an earlier command may have removed them.
func install(ctx context.Context, languages lang.Set, ws sandbox.Workspace, home, results string) error {
	files := []sandbox.File{{Path: path.Join(results, rootFile), Mode: 0o644}}
	sources := map[string]fs.FS{path.Join(home, "hooks"): hooks}
	for _, language := range languages {
		folder := path.Join(home, "hooks", strings.ToLower(language.Name))
		if language.Hooks != nil {
			sources[folder] = language.Hooks
		}
		// Each has a folder of its own, which joins the PATH only if the real program is there.
		for _, program := range language.Shimmed {
			files = append(files, sandbox.File{Path: path.Join(folder, "shims", program, program), Data: shim, Mode: 0o755})
		}
	}
	for folder, source := range sources {
		err := fs.WalkDir(source, "hooks", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := fs.ReadFile(source, name)
			files = append(files, sandbox.File{Path: folder + strings.TrimPrefix(name, "hooks"), Data: data, Mode: 0o644})
			return err
		})
		if err != nil {
			return err
		}
	}
	return ws.Write(ctx, files)
}

// collect reads what the hooks left, and the JUnit files that the command wrote.
func collect(ctx context.Context, languages lang.Set, ws sandbox.Workspace, results string, search sandbox.Command, passed bool) (testresult.Report, error) {
	packages := ""
	for _, language := range languages {
		if language.Packages != "" {
			packages += " -o -name " + language.Packages
		}
	}
	search.Timeout = junitTimeout
	search.Script = fmt.Sprintf(`most=%d packages=%q; . "$PROOFMARK_HOOKS/junit.sh"`, testresult.MaxJUnitBytes+1, packages)
	if _, err := ws.Run(ctx, search); err != nil {
		return testresult.Report{}, err
	}
	files, err := ws.Collect(ctx, results, resultsLimit)
	if err != nil {
		return testresult.Report{}, err
	}
	for _, file := range files {
		if path.Ext(file.Path) == ".junit" {
			if err := testresult.CheckJUnit(file.Data); err != nil {
				return testresult.Report{}, err
			}
		}
	}
	return relative(read(languages, files, passed), ws.Dir()), nil
}

// relative takes the checkout's path out of a report.
func relative(report testresult.Report, root string) testresult.Report {
	if root == "" {
		return report
	}
	strip := strings.NewReplacer("file://"+root+"/", "", root+"/", "").Replace
	for i, test := range report.Tests {
		report.Tests[i].Suite, report.Tests[i].Name, report.Tests[i].Detail = strip(test.Suite), strip(test.Name), strip(test.Detail)
	}
	for i, broken := range report.Broken {
		report.Broken[i].Suite, report.Broken[i].Detail = strip(broken.Suite), strip(broken.Detail)
	}
	for index, round := range report.Rounds {
		report.Rounds[index] = relative(round, root)
	}
	return report
}
