package anneal

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// maxReports bounds a run's reports, each of which is held against the same files.
const maxReports = 100

// report is what one file says of the trial.
type report struct {
	path, text string
	// isProse says that the file has no fixed fields.
	isProse  bool
	verdicts []claims.Statement
	// failures are what a pass cannot stand over, each as a noun phrase.
	failures []claims.Statement
	cited    []claims.Statement
	// mayBeEmpty are cited files that a good run leaves empty.
	mayBeEmpty []claims.Statement
	// build is the command, and log the path of its output.
	build    claims.Statement
	log      string
	excerpts []claims.Statement
}

func (p *report) fail(at claims.Statement, what string) {
	p.failures = append(p.failures, format.Say(at.Place, "%s %.160q", what, at.Text))
}

var (
	byHephaestus = regexp.MustCompile(`(?im)^\s*reviewer:\s*["']?hephaestus`)
	yamlFile     = regexp.MustCompile(`(?i)\.ya?ml$`)
	nonZero      = regexp.MustCompile(`^-?0*[1-9]`)

	nothing = markdown.Vocabulary{"none", "null", "nil", "n a", "na", "not applicable", "no failure", "no failures"}
	failed  = markdown.Vocabulary{"false", "no", "fail", "failed", "failure", "error", "not met", "unmet"}
)

// runReports reads the XML and YAML files of the run's own folder.
func (r *run) runReports() []report {
	var reports []report
	for _, file := range r.list(r.dir) {
		switch {
		case strings.HasPrefix(file, r.folder+"/"):
		case path.Dir(file) == r.dir && strings.EqualFold(path.Ext(file), ".xml"):
			reports = append(reports, r.xmlReports(file)...)
		case yamlFile.MatchString(file) && strings.HasPrefix(strings.ToLower(path.Base(file)), "rollup."):
			r.checkRollup(r.yaml(claims.Place{Path: file}, r.text(file)))
		case yamlFile.MatchString(file):
			reports = append(reports, r.yamlReports(claims.Place{Path: file}, r.text(file))...)
		}
	}
	return reports
}

// folderReports reads the evidence folder's verdict, and the replies that were saved there.
func (r *run) folderReports() []report {
	var reports []report
	for _, file := range r.held {
		switch {
		case yamlFile.MatchString(file):
			reports = append(reports, r.yamlReports(claims.Place{Path: file}, r.text(file))...)
		case strings.EqualFold(path.Ext(file), ".md"):
			document := r.document(file)
			if isVerdict(file) {
				written := readVerdict(file, document)
				written.text = r.text(file)
				written.cited = append(written.cited, linkedIn(file, written.text)...)
				reports = append(reports, written)
			}
			for node := range document.All() {
				if node.Kind == markdown.Code {
					reports = append(reports, r.yamlReports(claims.Place{Path: file, Line: node.Line}, node.Text)...)
				}
			}
		}
	}
	return reports
}

// yaml is empty for a text that is refused.
func (r *run) yaml(after claims.Place, text string) *element {
	root, err := parseYAML(after, text)
	if err != nil {
		r.Refuse(after, "%v", err)
		return &element{}
	}
	return root
}

func (r *run) yamlReports(after claims.Place, text string) []report {
	if !byHephaestus.MatchString(text) {
		return nil
	}
	reply := r.yaml(after, text)
	if len(reply.children) == 1 {
		reply = reply.children[0] // The reply stands under one key.
	}
	return []report{readReply(after.Path, text, reply)}
}

func (r *run) xmlReports(file string) []report {
	text := r.text(file)
	root, err := parseXML(file, text)
	if !r.Accept(file, err) {
		return nil
	}
	var reports []report
	for _, whole := range root.named("anneal_run") {
		rollups := whole.child("review").named("rollup")
		for _, rollup := range rollups {
			r.checkRollup(rollup)
		}
		for _, reply := range whole.below("hephaestus_evidence") {
			if len(reports) > maxReports {
				return reports
			}
			if len(reply.children) == 0 {
				reports = append(reports, r.yamlReports(reply.Place, reply.Text)...)
				continue
			}
			read := readReply(file, text, reply)
			for _, rollup := range rollups {
				read.verdicts = append(read.verdicts, valuesOf([]*element{rollup.child("gate_status").child(role)})...)
			}
			reports = append(reports, read)
		}
	}
	return reports
}

// checkRollup takes the rollup at its word, since anneal's own example does not follow from its gates.
func (r *run) checkRollup(rollup *element) {
	for _, field := range []struct {
		name string
		good markdown.Vocabulary
	}{
		{"emission_decision", markdown.Vocabulary{"emit"}},
		{"simultaneous_pass", markdown.Vocabulary{"true", "yes"}},
		{"overall_verdict", markdown.Vocabulary{"safe", "caution"}},
	} {
		for _, value := range rollup.below(field.name) {
			if !field.good.Starts(value.Text) {
				said := format.Say(value.Place, "the rollup's %s is %.80q, so the plan did not pass its gates", field.name, value.Text)
				r.claims.Unfinished = append(r.claims.Unfinished, said)
			}
		}
	}
}

// readReply reads Hephaestus's structured reply, under the field names of all three variants.
func readReply(file, text string, reply *element) report {
	build := reply.child("build", "build_evidence")
	read := report{path: file, text: text, build: build.child("command").Statement, log: build.child("log_path").Text}
	read.excerpts = valuesOf(build.named("log_excerpt", "key_lines"))
	read.verdicts = valuesOf(reply.named("verdict"))
	read.mayBeEmpty = valuesOf(reply.below("stderr_path"))
	for _, field := range valuesOf(reply.below("log_path", "evidence_path", "stdout_path", "response_path", "screenshot_path", "screenshot", "evidence_files")) {
		// A field may hold several paths, or a remark after one.
		if named := citedIn(field, true); len(named) > 0 {
			read.cited = append(read.cited, named...)
		} else if !nothing.Is(markdown.Outside(field.Text)) {
			read.cited = append(read.cited, field)
		}
	}
	for _, reference := range valuesOf(reply.below("evidence_ref", "evidence_cited")) {
		read.cited = append(read.cited, citedIn(reference, true)...)
	}
	isSomething := func(text string) bool { return !nothing.Starts(text) && len(markdown.Words(text)) > 0 }
	for _, sign := range []struct {
		what   string
		fields []*element
		bad    func(string) bool
	}{
		{"the build's exit code", build.named("exit_code"), nonZero.MatchString},
		{"the build's status", build.named("status"), failed.Starts},
		{"the failure", reply.named("fail_root_cause", "failure_summary", "failures"), isSomething},
		{"a count of blocking issues of", reply.named("blocking_issues_count"), nonZero.MatchString},
		{"a finding whose blocks_emission is", reply.below("blocks_emission"), markdown.Vocabulary{"true", "yes"}.Is},
		{"a criterion that is answered", reply.below("satisfied", "met"), failed.Starts},
	} {
		values := valuesOf(sign.fields)
		if i := slices.IndexFunc(values, func(value claims.Statement) bool { return sign.bad(value.Text) }); i >= 0 {
			read.fail(values[i], sign.what)
		}
	}
	return read
}
