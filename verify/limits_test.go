package verify_test

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify"
)

// written is what one commit writes, by path. messageKey holds its message.
type written map[string]string

const (
	messageKey = "@message"
	policyPath = ".github/proofmark.yml"
	planPath   = "docs/glm-hammer/plans/2026-01-15-plan.md"
	statePath  = ".glm-hammer/state.json"
	oneTask    = "# Plan\n\n### Task 1: Work\n"
	ofThePlan  = `{"plan": "` + planPath + `"}`
	mib        = 1 << 20
)

// imported makes a repository of a base and a pull request's commits.
func imported(t *testing.T, base written, commits ...written) string {
	t.Helper()
	dir := scenariotest.Import(t, base)
	var history []scenariotest.Commit
	for _, files := range commits {
		commit := scenariotest.Commit{Message: files[messageKey], Files: maps.Clone(files)}
		delete(commit.Files, messageKey)
		history = append(history, commit)
	}
	scenariotest.ImportBranch(t, dir, "pr", history)
	return dir
}

// multiplied is a pull request of a few trees, each of which names the next ten times, and the last ten files or none.
func multiplied(t *testing.T, levels int, withFiles bool) string {
	t.Helper()
	dir, files := scenariotest.Import(t, nil), ""
	if withFiles {
		files = numbered("100644 blob "+scenariotest.Git(t, dir, "hash-object", "-w", "--stdin")+"\t%d.md\n", 10)
	}
	tree := scenariotest.FeedGit(t, dir, files, "mktree")
	for range levels - 1 {
		tree = scenariotest.FeedGit(t, dir, numbered("040000 tree "+tree+"\t%d\n", 10), "mktree")
	}
	scenariotest.Git(t, dir, "branch", "pr", scenariotest.Git(t, dir, "commit-tree", "-p", "main", "-m", "Multiply", tree))
	return dir
}

func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}

func padded(text string, size int) string { return text + strings.Repeat(" ", size-len(text)) }

func nested(open, end string, n int) string { return strings.Repeat(open, n) + strings.Repeat(end, n) }

func copies(format, text string, n int) written {
	files := written{}
	for i := range n {
		files[fmt.Sprintf(format, i)] = text
	}
	return files
}

// versions writes a file of one size in each of n commits.
func versions(name, text string, size, n int) []written {
	return slices.Repeat([]written{{name: padded(text, size-1) + " "}, {name: padded(text, size-1) + "\n"}}, n)[:n]
}

// aliased is a YAML list that names a text of 4 KiB n times.
func aliased(n int) string {
	return "[&a " + strings.Repeat("a", 4<<10) + strings.Repeat(", *a", n-1) + "]"
}

type limitBuilder func(t *testing.T, n int) string

func ofCommits(commits func(n int) []written) limitBuilder {
	return func(t *testing.T, n int) string { return imported(t, nil, commits(n)...) }
}

func ofFiles(files func(n int) written) limitBuilder {
	return func(t *testing.T, n int) string { return imported(t, nil, files(n)) }
}

// ofRun writes one file over the least that a run of its harness has.
func ofRun(name string, text func(n int) string) limitBuilder {
	return ofFiles(func(n int) written {
		files := written{}
		switch top, _, _ := strings.Cut(name, "/"); top {
		case ".anneal":
			files[".anneal/runs/r/plan/phase-01-work.md"] = "# Work\n"
		case ".proofmark":
			files[planPath] = oneTask
		case ".glm-hammer", "docs":
			files[planPath], files[statePath] = oneTask, ofThePlan
		}
		files[name] = text(n)
		return files
	})
}

func ofPolicy(text func(n int) string) limitBuilder {
	return func(t *testing.T, n int) string {
		return imported(t, written{policyPath: text(n)}, written{"README.md": "Words\n"})
	}
}

// ofJUnit is a change whose suite writes what a script prints to a JUnit file.
func ofJUnit(script func(n int) string) limitBuilder {
	return func(t *testing.T, n int) string {
		base := written{policyPath: "evidence: optional\ndepth: replay\ntest: sh suite.sh > report.xml\n"}
		return imported(t, base, written{"suite.sh": script(n)})
	}
}

const (
	annealXML  = ".anneal/runs/r/run.xml"
	annealPass = "<hephaestus_evidence><verdict>PASS</verdict></hephaestus_evidence>"
	manifest   = ".proofmark/runs/p/manifest.json"
	rowsPath   = ".gm/prd.yml"
)

// limitCases go by the rows of docs/reference.md. Input of the measure past is refused, and of the measure within is read;
// within is at the limit wherever that is quick.
var limitCases = []struct {
	row          string
	within, past int
	build        limitBuilder
	// says is the refusal's figure, where the row gives a rule and no figure.
	says string
}{
	{row: "Size of a plan, receipt or other Markdown", within: mib, past: mib + 1, build: ofRun(planPath, func(n int) string { return padded(oneTask+"```\n", n) })},
	{row: "Size of a plan, receipt or other Markdown", within: 100, past: mib + 1, build: ofRun(".glm-hammer/evidence/reviews/qa.md", func(n int) string { return padded("VERDICT: PASS", n) })},
	{row: "Nesting of lists and quotes", within: 32, past: 33, build: ofRun(planPath, func(n int) string { return oneTask + strings.Repeat("- ", n) + "a\n" })},
	{row: "Markdown marks in one paragraph or table", within: 4000, past: 4001, build: ofRun(planPath, func(n int) string { return oneTask + strings.Repeat("a_", n) })},
	{row: "Columns in a table", within: 64, past: 65, build: ofRun(planPath, func(n int) string {
		return oneTask + strings.Repeat("|a", n) + "|\n" + strings.Repeat("|-", n) + "|\n"
	})},
	{row: "Tasks in a plan", within: 500, past: 501, build: ofRun(planPath, func(n int) string { return numbered("### Task %d: Work\n", n) })},
	{row: "Criteria in a plan", within: 50, past: 5001, build: ofRun(planPath, func(n int) string {
		return oneTask + "**Acceptance Criteria:**\n" + numbered("- Thing %d holds\n", n)
	})},
	{row: "Verification commands in a plan", within: 50, past: 1001, build: ofRun(planPath, func(n int) string {
		return oneTask + "## Verification Strategy\n" + numbered("- **Command:** `go run . %d`\n", n)
	})},
	{row: "Entries in a plan's file lists", within: 50, past: 10_001, build: ofRun(planPath, func(n int) string {
		return oneTask + "**Files:**\n" + numbered("- Create: `f%d.go`\n", n)
	})},
	{row: "Globs and other patterns among them", within: 500, past: 501, build: ofRun(planPath, func(n int) string {
		return oneTask + "**Files:**\n" + numbered("- Create: `src/f%d*.go`\n", n)
	})},
	{row: "Runs of one harness", within: 100, past: 101, build: ofFiles(func(n int) written { return copies("docs/glm-hammer/plans/%d.md", oneTask, n) })},
	{row: "Runs of one harness", within: 100, past: 101, build: ofFiles(func(n int) written { return copies(".anneal/runs/%d/plan/phase-01-work.md", "# Work\n", n) })},
	{row: "Runs of one harness", within: 100, past: 101, build: ofFiles(func(n int) written {
		return copies("phases/%d/PLAN.md", "# Plan\n- **Phase ID:** 01\n### Task 1: Work\n- **Files Expected:** `a.go`\n", n)
	})},
	{row: "One harness's plans and receipts, over all commits", within: 1, past: 33, build: ofCommits(func(n int) []written { return versions(planPath, oneTask+"```\n", mib, n) })},
	{row: "Size of any other evidence: a journal, ledger, record or manifest", within: 100, past: 16*mib + 1, build: ofRun(".glm-hammer/control-events.jsonl", func(n int) string { return padded("", n) })},
	{row: "Size of the state or the seal", within: 100, past: 2*mib + 1, build: ofRun(".glm-hammer/plan-seal.json", func(n int) string { return padded("{}", n) })},
	{row: "Nesting of the state, the seal or a manifest", within: 10_000, past: 10_001, build: ofRun(statePath, func(n int) string {
		return `{"plan": "` + planPath + `", "notes": ` + nested("[", "]", n-1) + "}"
	})},
	{row: "Lines that a run adds to its journal or ledger", within: 100_000, past: 100_001, build: ofRun(".glm-hammer/dispatch.jsonl", func(n int) string { return strings.Repeat("{}\n", n) })},
	{row: "Files that a manifest lists", within: 10, past: 10_001, build: ofRun(manifest, func(n int) string {
		return `{"version": 1, "harness": "glm-hammer", "plan": "` + planPath + `", "change": {}, "files": {` + numbered(`"%d.md": "", `, n-1) + `"a.md": ""}}`
	})},
	{row: "Size of its XML or YAML", within: 1000, past: mib + 1, build: ofRun(annealXML, func(n int) string { return padded("<anneal_run/>", n) })},
	{row: "Nesting of its XML", within: 32, past: 33, build: ofRun(annealXML, func(n int) string { return nested("<a>", "</a>", n) })},
	{row: "Reports in a run", within: 100, past: 101, build: ofRun(annealXML, func(n int) string { return "<anneal_run>" + strings.Repeat(annealPass, n) + "</anneal_run>" })},
	{row: "Files that a run holds and cites, or its inventory lists", within: 1000, past: 1001, build: ofFiles(func(n int) written { return copies(".anneal/runs/r/evidence/step-%d.txt", "Seen\n", n) })},
	{row: "Size of `prd.yml` or `mutables.yml`", within: 100, past: 2*mib + 1, build: ofRun(rowsPath, func(n int) string { return padded("- id: a\n", n) })},
	{row: "Rows in a file, or added over all commits", within: 50, past: 20_001, build: ofRun(rowsPath, func(n int) string { return numbered("- id: r%d\n", n) })},
	{row: "Rows in a file, or added over all commits", within: 50, past: 10_001, build: ofCommits(func(n int) []written {
		return []written{{rowsPath: numbered("- id: a%d\n", n)}, {rowsPath: numbered("- id: b%d\n", n)}}
	})},
	{row: "The two files, over all commits", within: 1, past: 129, build: ofCommits(func(n int) []written { return versions(rowsPath, "- id: a\n", 2*mib, n) })},
	{row: "Nesting of YAML", within: 30, past: 31, build: ofRun(rowsPath, func(n int) string { return "- id: a\n  notes: " + nested("[", "]", n) })},
	{row: "Nesting of YAML", within: 31, past: 100_000, build: ofRun(".anneal/runs/r/rollup.yml", func(n int) string { return nested("[", "]", n) })},
	{row: "A file with its aliases written out", says: "4 MiB", within: 1000, past: 1024, build: ofRun(rowsPath, func(n int) string { return "- id: a\n  notes: " + aliased(n) })},
	{row: "A file with its aliases written out", says: "512 KiB", within: 127, past: 128, build: ofPolicy(func(n int) string { return "env: " + aliased(n) })},
	{row: "Size of the policy", within: 256 << 10, past: 256<<10 + 1, build: ofPolicy(func(n int) string { return padded("#", n) })},
	{row: "Commits", within: 50, past: 5001, build: ofCommits(func(n int) []written { return make([]written, n) })},
	{row: "Commit messages, together", within: 1, past: 17, build: ofCommits(func(n int) []written { return slices.Repeat([]written{{messageKey: padded("Work", mib)}}, n) })},
	{row: "Changed files", within: 2, past: 5, build: func(t *testing.T, n int) string { return multiplied(t, n, true) }},
	{row: "Changed files, counted in each commit", within: 1, past: 10, build: func(t *testing.T, n int) string { return multiplied(t, n, true) }},
	{row: "Git's listings of the changed folders, over all commits", within: 4, past: 12, build: func(t *testing.T, n int) string { return multiplied(t, n, false) }},
	{row: "Size of the changed files, old and new", within: 2, past: 1025, build: ofFiles(func(n int) written { return copies("%d.bin", padded("\x00", mib), n) })},
	{row: "Size of the diff", within: 2, past: 128, build: ofFiles(func(n int) written { return copies("%d.txt", padded("", mib), n) })},
	{row: "Lines of the diff, without context", within: 2, past: 200, build: ofFiles(func(n int) written { return copies("%d.txt", strings.Repeat("\n", 10_000), n) })},
	{row: "Length of a changed path", within: 4096, past: 4097, build: ofFiles(func(n int) written { return written{strings.Repeat("a", n): ""} })},
	{row: "Size of a JUnit file", within: 1000, past: 64 * mib, build: ofJUnit(func(n int) string { return fmt.Sprintf("echo '<testcase/>'; head -c %d /dev/zero", n) })},
	{row: "Nesting of a JUnit file", within: 31, past: 32, build: ofJUnit(func(n int) string {
		return "echo '" + strings.Repeat("<testsuite>", n) + `<testcase name="a"/>` + strings.Repeat("</testsuite>", n) + "'"
	})},
}

// refusals are what a result says that it cannot read, by the word that the manual has for each outcome.
func refusals(t *testing.T, repo string) map[string]string {
	t.Helper()
	result := verify.Verify(t.Context(), verify.Options{Repo: repo, Base: "main", Head: "pr"})
	said := map[string]string{}
	if result.Verdict == verify.Unverified {
		said["unverified"] = strings.Join(result.Causes, "\n")
	}
	for _, finding := range result.Findings {
		if finding.Rule == "evidence-unreadable" && result.Verdict == verify.Blocked {
			said["Blocks"] += finding.Message + "\n"
		}
	}
	return said
}

func TestEachLimitHoldsAsTheManualStatesIt(t *testing.T) {
	t.Parallel()
	rows := map[string][]string{}
	for line := range strings.Lines(string(readFile(t, "../docs/reference.md"))) {
		if cells := strings.Split(strings.Trim(line, "| \n"), " | "); len(cells) == 3 {
			rows[cells[0]] = cells
		}
	}
	for _, c := range limitCases {
		t.Run(c.row, func(t *testing.T) {
			t.Parallel()
			row := rows[c.row]
			if row == nil {
				t.Fatal("docs/reference.md has no such row")
			}
			figure := cmp.Or(c.says, strings.ReplaceAll(row[1], ",", ""))
			names := regexp.MustCompile(`(limit of|more than) ` + figure + `\b`).MatchString
			past := refusals(t, c.build(t, c.past))
			refusedAs := func(outcome string) bool { return strings.Contains(row[2], outcome) && names(past[outcome]) }
			if !refusedAs("Blocks") && !refusedAs("unverified") {
				t.Errorf("past the limit: got %.300q, want %s with the figure %q", past, row[2], figure)
			}
			if within := refusals(t, c.build(t, c.within)); within["unverified"] != "" || names(within["Blocks"]) {
				t.Errorf("within the limit: got %.300q", within)
			}
		})
	}
}

func TestOneRulesFindingsAreCut(t *testing.T) {
	t.Parallel()
	for files, cut := range map[int]bool{1000: false, 1001: true} {
		dir := imported(t, written{policyPath: "evidence: optional\n"}, copies("src/%d.py", "# TODO\n", files))
		result := verify.Verify(t.Context(), verify.Options{Repo: dir, Base: "main", Head: "pr", Depth: "static"})
		if len(result.Findings) != 1000 || strings.Contains(fmt.Sprint(result.Notices), "diff-placeholder has 1001 findings") != cut {
			t.Errorf("%d files: got %d findings and the notices %q", files, len(result.Findings), result.Notices)
		}
	}
}
