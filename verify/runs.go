package verify

import "github.com/proofmark/proofmark/verify/internal/claims"

func publicRun(run claims.Run, refuted refutations) Run {
	public := Run{Harness: run.Harness, Plan: run.Plan.Path, Title: run.Plan.Title, Tasks: []Task{}}
	byTask := map[string][]Receipt{}
	for _, receipt := range run.Receipts {
		shown := publicReceipt(receipt, refuted.files[fileKey{run.Plan.Path, receipt.Path}])
		if receipt.Duty == claims.JudgesTask {
			byTask[receipt.Task] = append(byTask[receipt.Task], shown)
		} else {
			public.Reviews = append(public.Reviews, shown)
		}
	}
	for _, task := range run.Plan.Tasks {
		public.Tasks = append(public.Tasks, publicTask(task, byTask[task.ID], refuted.tasks[taskKey{run.Plan.Path, task.ID}]))
	}
	return public
}

func publicTask(task claims.Task, receipts []Receipt, refuted bool) Task {
	public := Task{ID: task.ID, Title: task.Title, Standing: Unchecked, Receipts: append([]Receipt{}, receipts...), Criteria: []Criterion{}}
	vouched := Unchecked
	if len(receipts) > 0 {
		vouched = Attested
	}
	for _, receipt := range receipts {
		if receipt.Standing != Attested {
			vouched = Unchecked
		}
	}
	for _, criterion := range task.Criteria {
		public.Criteria = append(public.Criteria, Criterion{Text: criterion.Text, Standing: vouched})
	}
	if public.Standing = vouched; refuted {
		public.Standing = Refuted
	}
	return public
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
