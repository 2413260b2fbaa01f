package verify

import (
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/waiver"
)

// Schema is the version of the JSON form of a Result. Fields are added without changing it.
const Schema = 1

// Verdict is the answer to "may this merge?".
type Verdict string

// A block outranks Unverified: what was seen to be wrong stays wrong when something else could not be seen.
const (
	Pass       Verdict = "pass"
	Blocked    Verdict = "blocked"
	Unverified Verdict = "unverified"
)

// ExitCode is the verdict as a process reports it.
func (v Verdict) ExitCode() int {
	switch v {
	case Pass:
		return 0
	case Blocked:
		return 1
	default:
		return 3
	}
}

// ReportMode is the Mode of a result that is only told.
const ReportMode = string(policy.Report)

// Enforced is the verdict as it bears on a merge.
func (r Result) Enforced() Verdict {
	if r.Mode == ReportMode {
		return Pass
	}
	return r.Verdict
}

// Result is everything one verification found. Any text in it may come from the pull request, so whoever shows it
// must keep it as text. Its secrets are redacted, except in the fields that programs read: fixed words, commit ids
// and the paths of committed files.
type Result struct {
	Schema  int     `json:"schema"`
	Verdict Verdict `json:"verdict"`
	// Mode is ReportMode where the policy lets no verdict stop a merge, and otherwise empty.
	Mode string `json:"mode,omitempty" redact:"-"`
	// Headline is the reason for the verdict in one sentence, without the verdict itself.
	Headline string `json:"headline"`
	// Causes say what kept Proofmark from verifying. None is a finding against the change.
	Causes []string `json:"causes,omitempty"`
	// Shard is set on a result that is only a part, and no verdict on the change.
	Shard *ShardStamp `json:"shard,omitempty"`
	// Notices are remarks on the verification itself, such as a suite that was dropped.
	Notices []string `json:"notices,omitempty"`

	Base      string `json:"base,omitempty" redact:"-"`
	MergeBase string `json:"merge_base,omitempty" redact:"-"`
	Head      string `json:"head,omitempty" redact:"-"`
	// WorkTree says that Head is a private commit of uncommitted work, which the repository does not have.
	WorkTree bool `json:"worktree,omitempty"`
	// Description is a digest of the pull request's description, where there is one. It can change while the head does not.
	Description string `json:"description,omitempty" redact:"-"`
	Depth       string `json:"depth,omitempty" redact:"-"`
	Sandbox     string `json:"sandbox,omitempty" redact:"-"`
	Image       string `json:"image,omitempty"`

	// Findings are ordered blocks first.
	Findings []Finding `json:"findings"`
	// HowToWaive says who can waive the blocks, and how. It is empty where nobody can.
	HowToWaive string `json:"how_to_waive,omitempty"`
	Runs       []Run  `json:"runs"`
	// Projects are those that were run, unless that is only the repository's top.
	Projects []Project `json:"projects,omitempty"`
	// Untested are the changed program files that no project's tests ran on, in a repository of several projects.
	Untested []string `json:"untested,omitempty" redact:"-"`
	Steps    []Step   `json:"steps"`
	// NotExecuted says why there are no steps.
	NotExecuted string    `json:"not_executed,omitempty"`
	Exercised   Exercised `json:"exercised,omitempty"`
	// Proof and ProofDetail are to the whole change what a Task's are to the task.
	Proof       Proof  `json:"proof,omitempty"`
	ProofDetail string `json:"proof_detail,omitempty"`
	// Lines are the changed lines of logic, in the order of the files. They are listed at depth proof.
	Lines []Line `json:"lines,omitempty"`
	// Diff is there only if the options ask for it.
	Diff []FileDiff `json:"-"`
	// NewTests are listed at depth proof. TestsUnnamed says that there are some, but that the checks name no tests.
	NewTests     []NewTest `json:"new_tests,omitempty"`
	TestsUnnamed bool      `json:"tests_unnamed,omitempty"`
}

// Exercised says how much of the product the replay touched.
type Exercised string

// What a replay can have run.
const (
	ExercisedArtifact Exercised = "artifact"
	ExercisedTests    Exercised = "tests"
	ExercisedNothing  Exercised = "nothing"
)

// Level is how much a finding weighs.
type Level string

// Only Block changes the verdict.
const (
	Block Level = "block"
	Warn  Level = "warn"
	Note  Level = "note"
)

// Basis is what a finding rests on.
type Basis string

// Ran was seen by running the code, Read is in the files or the history, and Guessed is inferred from names or wording.
const (
	Ran     Basis = "ran"
	Read    Basis = "read"
	Guessed Basis = "guessed"
)

// Finding is one thing that a rule found.
type Finding struct {
	Rule    string `json:"rule" redact:"-"`
	Level   Level  `json:"level"`
	Basis   Basis  `json:"basis"`
	Message string `json:"message"`
	Remedy  string `json:"remedy"`
	Path    string `json:"path" redact:"-"`
	// Line counts from 1; 0 means the whole file.
	Line int    `json:"line"`
	Task string `json:"task"`
	// Excerpts are texts to show as they are, such as a criterion before and after.
	Excerpts []Excerpt `json:"excerpts,omitempty"`
	// Lowered is a clause that says why a warning is no block, where it could have been one.
	Lowered string `json:"lowered,omitempty"`
	// Rank orders the findings of line-unproven. The most telling has the highest.
	Rank int `json:"rank,omitempty"`
	// Waiver is set on a warning that would be a block without it.
	Waiver *Waiver `json:"waiver,omitempty"`
}

// Waiver is a person's decision to let a block pass: By whom, and for what Reason.
type Waiver = waiver.Waiver

// Excerpt is a labelled piece of a file or of a command's output.
type Excerpt struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

// Standing says how a statement is known.
type Standing string

// Refuted means that a finding blocks the statement.
const (
	Observed  Standing = "observed"
	Attested  Standing = "attested"
	Unchecked Standing = "unchecked"
	Refuted   Standing = "refuted"
)

// Run is one harness run that belongs to the pull request.
type Run struct {
	Harness string `json:"harness" redact:"-"`
	Plan    string `json:"plan" redact:"-"`
	Title   string `json:"title,omitempty"`
	Tasks   []Task `json:"tasks"`
	// Reviews are the receipts about the whole run: plan critics, final reviews and the E2E record.
	Reviews []Receipt `json:"reviews,omitempty"`
}

// Task is one task of a plan with what stands behind it.
type Task struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Group is the heading that a task of a list stands under.
	Group    string      `json:"group,omitempty"`
	Standing Standing    `json:"standing"`
	Receipts []Receipt   `json:"receipts"`
	Criteria []Criterion `json:"criteria"`
	// Proof says whether a check notices the task's work being taken back.
	Proof Proof `json:"proof"`
	// ProofDetail names the test that noticed, the function that nothing noticed, or why nothing was measured.
	ProofDetail string `json:"proof_detail,omitempty"`
	Reach       Reach  `json:"reach,omitempty"`
	// Unmet says that the task promises something which the head lacks.
	Unmet bool `json:"unmet,omitempty"`
	// Deferred says why the task is left for later. Such a task is not claimed, and nothing of it is checked.
	Deferred string `json:"deferred,omitempty"`
}

// Proof is what the controls showed. It is empty where none was due, as at a lesser depth.
type Proof string

// Partly means that a check notices the work, and that not all of its lines are proven. Weak means that only
// a compile error or a missing name shows the work to be needed.
const (
	Proven      Proof = "proven"
	Partly      Proof = "partly"
	Weak        Proof = "weak"
	Unproven    Proof = "unproven"
	NotMeasured Proof = "not measured"
)

// Criterion is one acceptance criterion.
type Criterion struct {
	Text     string   `json:"text"`
	Standing Standing `json:"standing"`
}

// Receipt is what one judge left, or should have left.
type Receipt struct {
	// Role is the harness's own word, such as "validator".
	Role string `json:"role"`
	// Verdict is the judge's own word, "missing" for an absent receipt, and empty for one that gives none.
	Verdict string `json:"verdict" redact:"-"`
	Path    string `json:"path" redact:"-"`
	// Standing is Attested, or Refuted. A receipt is never an observation.
	Standing Standing `json:"standing"`
	Text     string   `json:"text,omitempty"`
}

// Step is one command that Proofmark ran.
type Step struct {
	// Kind is setup, verification, suite, criterion or control.
	Kind    string `json:"kind" redact:"-"`
	Command string `json:"command"`
	// Project is the folder of the project that the step is for, and empty for the repository's top.
	Project string `json:"project,omitempty" redact:"-"`
	// Tree names the checkout in words: "head", "head, second try", "base", or for a control "task 2 taken back".
	Tree     string      `json:"tree"`
	Outcome  StepOutcome `json:"outcome"`
	ExitCode int         `json:"exit_code"`
	Seconds  float64     `json:"seconds"`
	Tests    TestTotals  `json:"tests,omitzero"`
	// Output is both streams, bounded and redacted.
	Output string `json:"output,omitempty"`
}

// StepOutcome is how a step ended. A step can fail while it exits 0.
type StepOutcome string

// The ways in which a step ends. A criterion's step has passed when the criterion holds, whatever its exit code.
// A control that takes work away is Noticed when a check fails on behaviour, which is good, and Unnoticed when the
// check still passes. Any control that does not compile, or lacks a name, has NoResult.
const (
	StepPassed    StepOutcome = "passed"
	StepFailed    StepOutcome = "failed"
	StepTimedOut  StepOutcome = "timed-out"
	StepNoticed   StepOutcome = "noticed"
	StepUnnoticed StepOutcome = "unnoticed"
	StepNoResult  StepOutcome = "no-result"
)

// TestTotals counts the tests that a step reported by name.
type TestTotals struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
}
