package anneal

import (
	"bytes"
	"cmp"
	"image/png"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// maxCited bounds the files that one run cites, and the lines of its excerpts that are looked up.
const maxCited = 1000

// checkFolder holds what the reports and the inventory say against the committed files.
func (r *run) checkFolder(reports []report, passed bool) {
	var cited, mayBeEmpty []claims.Statement
	for _, report := range reports {
		cited, mayBeEmpty = append(cited, report.cited...), append(mayBeEmpty, report.mayBeEmpty...)
		r.checkExcerpts(report)
	}
	// Temper's XML has no field for the log's path, yet a build without its log is invalid.
	if r.folder == sharedFolder && !slices.ContainsFunc(r.held, logName.MatchString) {
		for _, report := range reports {
			if report.log == "" && len(report.excerpts) > 0 {
				cited = append(cited, claims.Statement{Text: "build.log", Place: report.excerpts[0].Place})
			}
		}
	}
	if len(cited)+len(mayBeEmpty)+len(r.held) > maxCited {
		r.Refuse(claims.Place{Path: r.folder}, "it holds and cites more than the limit of %d files", maxCited)
		return
	}
	checked := map[string]bool{}
	for i, citation := range slices.Concat(cited, mayBeEmpty) {
		for _, file := range r.resolve(citation.Text) {
			switch {
			case checked[file]:
			case !r.Entry(file).IsFile():
				r.absent(claims.Absent, citation.Place, role+" cites", file)
			case i < len(cited) && !standardError.MatchString(path.Base(file)):
				r.checkFilled(file, citation.Place, "cites")
			}
			checked[file] = true
		}
	}
	captured := slices.DeleteFunc(slices.Clone(r.held), func(file string) bool {
		return isVerdict(file) || isInventory(file) || !checked[file] && (yamlFile.MatchString(file) || path.Base(file)[0] == '.')
	})
	for _, file := range r.held {
		switch base := path.Base(file); {
		case isInventory(file):
			r.checkInventory(file, captured, checked)
		case !checked[file] && ownCapture.MatchString(base) && !standardError.MatchString(base):
			r.checkFilled(file, claims.Place{Path: file}, "captured")
		}
	}
	r.checkFresh(captured)
	if passed {
		r.checkCaptures(captured, len(checked) > 0)
	}
}

// resolve finds the files that a citation means: it may be absolute, relative to any of three folders, or a glob.
// For a file that is not there, it gives the path where the file belongs.
func (r *run) resolve(cited string) []string {
	cited = path.Clean(strings.ReplaceAll(strings.Trim(cited, "`"), `\`, "/"))
	for _, top := range []string{"/" + runsRoot, "/e2e-evidence/"} {
		if i := strings.Index(cited, top); i >= 0 {
			cited = cited[i+1:]
		}
	}
	if !strings.Contains(cited, "/") {
		cited = path.Join(r.folder, cited)
	}
	if path.IsAbs(cited) || strings.HasPrefix(cited, "../") {
		return []string{path.Join(r.folder, path.Base(cited))}
	}
	for _, candidate := range []string{cited, path.Join(r.dir, cited), path.Join(r.folder, cited), path.Join(path.Dir(r.folder), cited)} {
		if r.Entry(candidate).IsFile() {
			return []string{candidate}
		}
		matches := slices.DeleteFunc(slices.Clone(r.held), func(file string) bool {
			// Each further list in braces multiplies the cost of a match.
			matched := strings.Count(candidate, "{") <= 1 && doublestar.MatchUnvalidated(candidate, file)
			return !matched && path.Dir(file) != candidate
		})
		if len(matches) > 0 {
			return matches
		}
	}
	return []string{cited}
}

// checkFilled holds a file to anneal's own rule, which makes no exception for a command that prints nothing.
func (r *run) checkFilled(file string, at claims.Place, verb string) {
	if data, ok := r.Bytes(file); ok && strings.TrimSpace(markdown.Text(data)) == "" {
		r.flaw(claims.Empty, at, "%s %s %q, which is empty", role, verb, file).Remedy = "anneal counts an empty file as no evidence, " +
			"even when the command printed nothing. Have Hephaestus capture it again, with the command and its exit code in the file."
	}
}

var (
	// ownCapture is a name that Temper gives to what it captures.
	ownCapture    = regexp.MustCompile(`(?i)^(step-.*|build\.log)$`)
	logName       = regexp.MustCompile(`(?i)build[^/]*$|\.log$`)
	standardError = regexp.MustCompile(`(?i)stderr|\.err$`)
)

func (r *run) absent(kind claims.FlawKind, at claims.Place, who, file string) {
	flaw := r.flaw(kind, at, "%s %.200q, which is not committed as a file", who, file)
	rule, err := r.ignores.Source(file)
	r.reading.Fail(err)
	if rule != "" {
		flaw.Text += "; git ignores it by a rule in " + rule
		flaw.Remedy = "Add the file with `git add --force`, and commit it."
	}
}

// checkFresh finds an earlier run's pass that lingers. A new verdict over the same output can be an honest rerun.
func (r *run) checkFresh(captured []string) {
	isWritten := func(file string) bool { return r.written[file] }
	if len(captured) == 0 || slices.ContainsFunc(captured, isWritten) {
		return
	}
	flaw := r.flaw(claims.Outdated, claims.Place{Path: captured[0]}, "nothing captured in %q changed in this pull request, so it shows other work", r.folder)
	flaw.Doubtful = slices.ContainsFunc(r.held, func(file string) bool { return isVerdict(file) && isWritten(file) })
}

var elision = regexp.MustCompile(`\.\.\.|…|\n`)

func (r *run) checkExcerpts(read report) {
	log := r.resolve(cmp.Or(read.log, "build.log"))[0]
	if len(read.excerpts) == 0 || !r.Entry(log).IsFile() {
		return
	}
	wording, known := r.logs[log]
	if !known {
		wording = claims.Wording(r.text(log))
		r.logs[log] = wording
	}
	for _, excerpt := range read.excerpts {
		for _, part := range elision.Split(withoutTerminalCodes(excerpt.Text), -1) {
			if r.looked++; r.looked <= maxCited && !strings.Contains(wording, claims.Wording(markdown.Outside(part))) && !strings.Contains(wording, claims.Wording(part)) {
				r.flaw(claims.Unbacked, excerpt.Place, "the log excerpt %.160q is not in %q", strings.TrimSpace(part), log).Doubtful = true
				return
			}
		}
	}
}

// checkCaptures looks at the files that a pass rests on.
func (r *run) checkCaptures(captured []string, citesAny bool) {
	if len(captured) == 0 && !citesAny {
		r.flaw(claims.Empty, claims.Place{Path: r.claims.Receipts[0].Path}, `%s says "PASS", but %q holds nothing that it captured`, role, r.folder)
	}
	for _, file := range captured {
		switch {
		case strings.EqualFold(path.Base(file), "build.log"):
			lines := strings.Split(strings.TrimSpace(r.text(file)), "\n")
			if match := exitCode.FindStringSubmatch(lines[len(lines)-1]); match != nil && nonZero.MatchString(match[1]) {
				r.flaw(claims.Contradicted, claims.Place{Path: file, Line: len(lines)}, `%s says "PASS" over a build log that ends with %q`, role, match[0])
			}
		case strings.EqualFold(path.Ext(file), ".png") && !r.Tree.IsPointer(file):
			data, _ := r.Bytes(file)
			if fault := screenshotFault(data); fault != "" {
				r.flaw(claims.Empty, claims.Place{Path: file}, "the screenshot %q %s", file, fault).Doubtful = true
			}
		}
	}
}

// maxPixels bounds the screenshots that are decoded.
const maxPixels = 16 << 20

func screenshotFault(data []byte) string {
	size, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return "is not a PNG image"
	}
	if int64(size.Width)*int64(size.Height) > maxPixels {
		return ""
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return "is a damaged PNG image"
	}
	first := picture.At(0, 0)
	for y := range size.Height {
		for x := range size.Width {
			if picture.At(x, y) != first {
				return ""
			}
		}
	}
	return "is blank: it has one colour"
}
