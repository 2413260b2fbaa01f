package verify

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/proofmark/proofmark/internal/lists"
	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/observe"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/rules"
)

// Project is a folder whose tests or plan's commands were run.
type Project struct {
	// Path is "." for the repository's top.
	Path     string `json:"path" redact:"-"`
	Language string `json:"language,omitempty" redact:"-"`
	// Reason is "changed", "dependent" for one that a change elsewhere can break, or "planned" for one that only a
	// plan's command needs.
	Reason string `json:"reason" redact:"-"`
	Image  string `json:"image,omitempty"`
}

// site is what all sandboxes of one execution share.
type site struct {
	in     input
	static rules.DiffFacts
	// change is the pull request's own, or what Options.Replay names.
	change    *change.Change
	checkouts *change.Checkouts
}

// runProjects replays and proves each group of projects in a sandbox of its own, and then judges them all together.
func runProjects(ctx context.Context, at site, prove prover) (ran execution, err error) {
	choice, err := chooseProjects(at)
	if err != nil {
		return ran, err
	}
	ran = execution{sandbox: at.static.Policy.Sandbox, notices: choice.Notices}
	var replays []replay.Share
	var proofs []control.Share
	budget := control.Budget{Total: at.static.Policy.Budget, Left: at.static.Policy.Budget}
	for _, group := range choice.Groups {
		var seen replay.Observed
		var proof control.Observed
		var notices []string
		notices, err = inSandbox(ctx, at, group, func(b bench) (err error) {
			if seen, err = replayHead(ctx, b); err != nil || !isProofDue(b, seen, control.Merge(proofs)) {
				return err
			}
			start := time.Now()
			proof, err = prove(ctx, b, seen, budget)
			budget.Left -= time.Since(start)
			if err == nil || len(proof.Tasks)+len(proof.Steps) > 0 {
				proofs = append(proofs, control.Share{Observed: proof, Files: group.Files})
			}
			return err
		})
		replays = append(replays, replay.Share{Observed: seen, Group: group})
		ran.add(group, publicSteps(group, seen, proof), notices)
		if err != nil {
			break
		}
	}
	ran.replay, ran.proof = replay.Merge(replays, choice.Logic), control.Merge(proofs)
	if ran.notices = append(ran.notices, ran.replay.Notices...); len(ran.steps) == 0 && err == nil {
		ran.skipped = "there is no verification command or suite that can run"
	}
	if err == nil && len(ran.proof.Lines) > 0 {
		err = errors.Join(ran.addUnmeasured(ctx, at, inFailingProjects(replays), "a command of its project fails"),
			ran.addUnmeasured(ctx, at, ran.replay.Untested, "no project's tests ran on its file"))
	}
	return ran, errors.Join(err, ran.judge(ctx, at, err == nil, len(proofs) > 0))
}

func chooseProjects(at site) (choice project.Choice, err error) {
	facts := at.static
	files := facts.Files
	if at.change != at.in.change {
		// In a merge queue the same edits stand on other files.
		if files, err = project.Classify(facts.Languages, at.change, facts.Policy, at.in.isEvidence); err != nil {
			return choice, err
		}
	}
	return project.Choose(project.Input{
		Languages: facts.Languages, Base: at.change.MergeBase, Head: at.change.Head, Policy: facts.Policy, Files: files, Scripts: replay.Scripts(facts.Runs),
	})
}

func (e *execution) add(group *project.Group, steps []Step, notices []string) {
	image := ""
	if e.sandbox != "host" {
		image = group.Image
	}
	for _, chosen := range group.Projects {
		e.projects = append(e.projects, Project{chosen.Dir, group.Language, string(chosen.Reason), image})
	}
	e.image, e.steps = cmp.Or(e.image, image), append(e.steps, steps...)
	e.notices = lists.Union(e.notices, notices)
}

// judge applies the rules. What failed before a sandbox did still counts.
func (e *execution) judge(ctx context.Context, at site, complete, proved bool) error {
	languages := at.static.Languages
	var recordErr error
	if complete {
		e.replay.Records, recordErr = replay.ReadRecords(languages, at.in.change, at.static.Runs, e.replay.Steps)
	}
	locateErr := replay.Locate(ctx, languages, at.change.Head, e.replay.Results)
	facts := rules.ReplayFacts{DiffFacts: at.static, Replay: e.replay, CutShort: !complete}
	e.findings = rules.Replay.Judge(facts)
	e.replay.Causes = append(e.replay.Causes, rules.NothingRan(facts, e.findings)...)
	var revertErr error
	if proved {
		if len(e.proof.Old.Losses) > 0 || e.proof.Whole.Gap.IsFake() {
			facts.Reverted, revertErr = observe.Reverted(ctx, at.in.change, at.static.Files, at.in.options.OfBase)
		}
		e.findings = append(e.findings, rules.Proof.Judge(rules.ProofFacts{ReplayFacts: facts, Proof: e.proof})...)
	}
	return errors.Join(recordErr, locateErr, revertErr)
}

// addUnmeasured keeps the count of proven lines from leaving out the files of which no line was tried.
func (e *execution) addUnmeasured(ctx context.Context, at site, paths []string, why string) error {
	files := slices.DeleteFunc(slices.Clone(at.static.Files), func(file project.File) bool {
		return !slices.Contains(paths, file.Path) || slices.ContainsFunc(e.proof.Lines, func(line control.Line) bool { return line.Path == file.Path })
	})
	contents, err := control.Read(ctx, at.in.change, files, at.static.Languages)
	e.proof.Lines = append(e.proof.Lines, control.Unmeasured(contents, why)...)
	return err
}

// inFailingProjects are the changed files of the sandboxes in which a command failed.
func inFailingProjects(replays []replay.Share) (paths []string) {
	for _, share := range replays {
		if slices.ContainsFunc(share.Results, func(result replay.Result) bool { return result.Status == replay.Failed }) {
			for _, file := range share.Group.Files {
				paths = append(paths, file.Path)
			}
		}
	}
	return paths
}
