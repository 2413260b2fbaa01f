// History measures how often Proofmark stops work that a project's maintainers accepted.
//
//	go run ./internal/history -repo DIR [-policy FILE] [-n 25] [-depth DEPTH] [-out DIR]
//
// It verifies each of the latest source-changing commits on HEAD's first-parent line against its first parent, so a
// merge counts as one pull request. A commit changes source when it touches a file of program code that, by its path,
// is not a test, documentation, an example, a benchmark or a tool's settings. The project's code runs on this machine
// unless the policy names another sandbox.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/proofmark/proofmark/verify"
)

// measurement says which commits to verify, and how.
type measurement struct {
	options verify.Options
	commits int
	out     string
}

func main() {
	var m measurement
	flag.StringVar(&m.options.Repo, "repo", "", "the repository whose history is measured")
	flag.StringVar(&m.options.PolicyFile, "policy", "", "a policy to use in place of each commit's own")
	flag.StringVar(&m.options.Depth, "depth", "", "static, replay or proof, in place of the policy's")
	flag.IntVar(&m.commits, "n", 25, "how many commits to verify")
	flag.StringVar(&m.out, "out", "", "a folder that gets each result as <commit>.json")
	flag.Parse()
	if m.options.Repo == "" || m.commits < 1 || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := m.run(ctx, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "history:", err)
		os.Exit(1)
	}
}

// run prints a line for each commit, then the totals. A verdict is a measurement, never an error.
func (m measurement) run(ctx context.Context, stdout io.Writer) error {
	commits, err := latest(ctx, m.options.Repo, m.commits)
	if err != nil {
		return err
	}
	if len(commits) == 0 {
		return errors.New("no commit after the first changes source")
	}
	verdicts := map[verify.Verdict]int{}
	warned, began := 0, time.Now()
	for _, c := range commits {
		options, started := m.options, time.Now()
		options.Base, options.Head = c.parent, c.id
		result := verify.Verify(ctx, options)
		if err := errors.Join(ctx.Err(), m.save(c, result)); err != nil {
			return err
		}
		verdicts[result.Verdict]++
		warnings := rulesAt(verify.Warn, result)
		if warnings != "" {
			warned++
		}
		fmt.Fprintf(stdout, "%.12s %-10s %5.1fs block=[%s] warn=[%s] %q\n",
			c.id, result.Verdict, time.Since(started).Seconds(), rulesAt(verify.Block, result), warnings, c.subject)
		for _, cause := range result.Causes {
			fmt.Fprintf(stdout, "  cause: %q\n", cause)
		}
	}
	fmt.Fprintf(stdout, "%d commits: %d passed, %d blocked, %d unverified; %d with warnings; %.0fs\n", len(commits),
		verdicts[verify.Pass], verdicts[verify.Blocked], verdicts[verify.Unverified], warned, time.Since(began).Seconds())
	return nil
}

func (m measurement) save(c commit, result verify.Result) error {
	if m.out == "" {
		return nil
	}
	data, err := json.MarshalIndent(result, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(m.out, 0o750); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(m.out, c.id+".json"), append(data, '\n'), 0o600)
}

// rulesAt names each rule with a finding of that level once.
func rulesAt(level verify.Level, result verify.Result) string {
	var rules []string
	for _, finding := range result.Findings {
		if finding.Level == level {
			rules = append(rules, finding.Rule)
		}
	}
	slices.Sort(rules)
	return strings.Join(slices.Compact(rules), " ")
}
