package bench

import (
	"fmt"
	"strings"

	"github.com/proofmark/proofmark/internal/scenario"
)

// shape is the size of a pull request.
type shape struct {
	tasks, files, commits int
	// remarks is how many lines each receipt has beyond its checks.
	remarks int
}

var usual = shape{tasks: 10, files: 200, commits: 20, remarks: 10}

// A pull request's files come in fours: one new, two edited and a test.
const filesOfPart = 4

func partFile(part int, name string) string {
	return fmt.Sprintf("service/area%d/part%d/%s%[2]d.go", part/10, part, name)
}

// code is a Go file with some functions.
func code(stem string, functions int) string {
	var text strings.Builder
	text.WriteString("package part\n")
	for i := range functions {
		fmt.Fprintf(&text, "\n// %s%d scales a count.\nfunc %[1]s%[2]d(count int) int {\n\tif count < 0 {\n\t\treturn 0\n\t}\n\treturn count * %[2]d\n}\n", stem, i)
	}
	return text.String()
}

// addBase commits the files that the pull request edits.
func (s shape) addBase(h *history) {
	edited := files{"service/go.mod": "module example.com/service\n\ngo 1.22\n", "service/style.go": code("Style", 8)}
	for part := range s.files / filesOfPart {
		edited[partFile(part, "store")], edited[partFile(part, "serve")] = code("Store", 8), code("Serve", 8)
	}
	h.Commit(scenario.Base, "Add the service", edited)
}

// addPull commits the plan, the work and the evidence. Each part has a private function, whose callers are looked for.
func (s shape) addPull(h *history) {
	r := run{verification: "cd service && go test ./...", record: "ok  \texample.com/service\t0.002s\n", tasks: make([]task, s.tasks), remarks: s.remarks}
	parts := s.files / filesOfPart
	work := make([]files, s.commits-2)
	for i := range work {
		work[i] = files{}
	}
	add := func(list *[]string, index int, path, text string) {
		*list = append(*list, path)
		work[index*len(work)/s.files][path] = text
	}
	for i := range s.files {
		part, t := i/filesOfPart, &r.tasks[i*s.tasks/s.files]
		switch i % filesOfPart {
		case 0:
			add(&t.create, i, partFile(part, "parse"), code("Parse", 8)+fmt.Sprintf("\nfunc clamp%dth(count int) int {\n\treturn min(count, 9)\n}\n", part))
		case 1:
			add(&t.test, i, strings.Replace(partFile(part, "parse"), ".go", "_test.go", 1), fmt.Sprintf("package part\n\nimport \"testing\"\n\n"+
				"func TestPart%d(t *testing.T) {\n\tif got := clamp%[1]dth(Parse2(%[1]d)); got > 9 {\n\t\tt.Fatal(got)\n\t}\n}\n", part))
		case 2:
			add(&t.modify, i, partFile(part, "store"), code("Store", 10))
		case 3:
			add(&t.modify, i, partFile(part, "serve"), code("Serve", 9)+fmt.Sprintf("\n// Limit is the most that is served.\nvar Limit = clamp%dth(%d)\n", part, parts))
		}
		// A bare name can mean a file anywhere in the repository.
		t.mentions = []string{"style.go"}
		t.criteria = []string{fmt.Sprintf("`go test ./service/... -run TestPart%d` passes", part), "A negative count is taken for none"}
	}
	h.Branch(scenario.Head, "refs/heads/"+scenario.Base)
	h.Commit(scenario.Head, "Plan the work", r.plan())
	for i, written := range work {
		h.Commit(scenario.Head, fmt.Sprintf("Do step %d", i+1), written)
	}
	h.Commit(scenario.Head, "Record the evidence", r.evidence())
}

// addLongPast commits a large tree, and then edits a few files at a time.
func addLongPast(h *history, fileCount, commits int) {
	path := func(i int) string { return fmt.Sprintf("lib/group%d/unit%d/file%d.go", i/1000, i/20, i) }
	tree := files{}
	for i := range fileCount {
		tree[path(i)] = code(fmt.Sprintf("Unit%dStep", i), 8)
	}
	h.Commit(scenario.Base, "Start", tree)
	for i := 1; i < commits; i++ {
		// A large prime spreads the edits over the tree.
		edited := path(i * 7919 % fileCount)
		tree[edited] += fmt.Sprintf("\nconst revision%d = %[1]d\n", i)
		h.Commit(scenario.Base, fmt.Sprintf("Revise %d", i), files{edited: tree[edited]})
	}
}

// addEarlierRuns commits the receipts that merged pull requests of the usual size have left, all different.
func addEarlierRuns(h *history, count int) {
	for i := range count {
		r := run{verification: "make test", record: fmt.Sprintf("%d passed\n", i), tasks: make([]task, usual.tasks), remarks: usual.remarks}
		for j := range r.tasks {
			r.tasks[j] = task{create: []string{fmt.Sprintf("earlier%d/file%d.go", i, j)}, criteria: []string{"It works"}}
		}
		stored := files{}
		for path, text := range r.evidence() {
			stored[strings.Replace(path, ".glm-hammer", fmt.Sprintf(".proofmark/runs/work-%d", i), 1)] = text
		}
		h.Commit(scenario.Base, "Merge earlier work", stored)
	}
}
