package verify

import (
	"slices"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/observe/kept"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/rules"
)

// knowledge is what was observed of the runs' claims, and which of them a block is about.
type knowledge struct {
	refuted  map[subject]bool
	criteria map[subject]replay.Status
	proofs   map[subject]control.Proof
	// unmet are the tasks that promise what the head lacks.
	unmet map[subject]bool
}

// subject is a task, a file or a criterion's line. The runs of one pull request can use the same ids and file names.
type subject struct {
	run        claims.RunID
	task, path string
	line       int
}

func knowledgeOf(findings []rules.Finding, promises []kept.Task, seen replay.Observed, proof control.Observed) knowledge {
	k := knowledge{map[subject]bool{}, map[subject]replay.Status{}, map[subject]control.Proof{}, map[subject]bool{}}
	for _, task := range promises {
		for _, line := range task.Held {
			k.criteria[subject{run: task.Run, task: task.ID, line: line}] = replay.Passed
		}
	}
	for _, f := range findings {
		if f.Rule == rules.ClaimUnmet {
			k.unmet[subject{run: f.Run, task: f.Task}] = true
		}
		if f.Level == policy.Block {
			k.refuted[subject{run: f.Run, task: f.Task}] = true
			k.refuted[subject{run: f.Run, path: f.Place.Path}] = true
		}
	}
	for _, c := range seen.Criteria {
		k.criteria[subject{run: c.Run, task: c.Task, line: c.Criterion.Line}] = c.Status
	}
	for _, task := range proof.Tasks {
		k.proofs[subject{run: task.Run, task: task.Task}] = task.Proof
	}
	return k
}

func (k knowledge) run(run claims.Run) Run {
	public := Run{Harness: run.Harness, Plan: run.Plan.Path, Title: run.Plan.Title, Tasks: []Task{}}
	byTask := map[string][]Receipt{}
	for _, receipt := range run.Receipts {
		shown := publicReceipt(receipt, k.refutes(run.ID, receipt))
		if receipt.Duty == claims.JudgesTask {
			byTask[receipt.Task] = append(byTask[receipt.Task], shown)
		} else {
			public.Reviews = append(public.Reviews, shown)
		}
	}
	for _, task := range run.Plan.Tasks {
		public.Tasks = append(public.Tasks, k.task(run.ID, task, byTask[task.ID]))
	}
	return public
}

// refutes says whether a block is about a receipt. One file can hold the receipts of several tasks.
func (k knowledge) refutes(run claims.RunID, receipt claims.Receipt) bool {
	return k.refuted[subject{run: run, path: receipt.Path}] &&
		(receipt.Task == "" || receipt.Unreadable || k.refuted[subject{run: run, task: receipt.Task}])
}

// task is Observed only when all that it states was seen, and no control showed its checks to be empty.
func (k knowledge) task(run claims.RunID, task claims.Task, receipts []Receipt) Task {
	key := subject{run: run, task: task.ID}
	public := Task{
		ID: task.ID, Title: task.Title, Group: task.Group, Unmet: k.unmet[key], Standing: vouchedBy(receipts), Receipts: append([]Receipt{}, receipts...),
		Criteria: []Criterion{}, Proof: Proof(k.proofs[key].Status), ProofDetail: k.proofs[key].Detail,
	}
	if task.Deferred != nil {
		public.Deferred, public.Proof, public.ProofDetail = task.Deferred.Text, "", ""
	}
	allSeen := public.Proof == Proven || (len(task.Criteria) > 0 && public.Proof != Unproven && !k.proofs[key].Indistinct)
	for _, criterion := range task.Criteria {
		standing := public.Standing
		switch k.criteria[subject{run: run, task: task.ID, line: criterion.Line}] {
		case replay.Passed:
			standing = Observed
		case replay.Failed:
			standing = Refuted
		}
		allSeen = allSeen && standing == Observed
		public.Criteria = append(public.Criteria, Criterion{Text: criterion.Text, Standing: standing})
	}
	if k.refuted[key] {
		public.Standing = Refuted
	} else if allSeen && !public.Unmet {
		public.Standing = Observed
	}
	return public
}

func vouchedBy(receipts []Receipt) Standing {
	if len(receipts) == 0 || slices.ContainsFunc(receipts, func(r Receipt) bool { return r.Standing != Attested }) {
		return Unchecked
	}
	return Attested
}

func publicReceipt(receipt claims.Receipt, refuted bool) Receipt {
	public := Receipt{Role: receipt.Role, Verdict: receipt.Body.Verdict.Word, Path: receipt.Path, Standing: Attested, Text: receipt.Text}
	if receipt.Missing {
		public.Verdict = "missing"
	}
	// A bad or absent receipt attests nothing, even where the policy lets it pass.
	if receipt.Missing || (receipt.Body.Verdict.Word != "" && !receipt.Body.Verdict.Good) {
		public.Standing = Unchecked
	}
	if refuted {
		public.Standing = Refuted
	}
	return public
}
