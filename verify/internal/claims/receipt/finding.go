package receipt

import (
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

var (
	// tags are the bracketed words or the label that a finding starts with, or the bracketed words that end it.
	tags     = regexp.MustCompile(`^[^\pL\[(\x00]*(?:F\d+\W*?)?(?:(?:[\[(][^\])]*[\])]\s*)+|[\pL -]{1,30}(?:[:—–]|$))|[\[(][\pL -]*[\])]\.?$|\[[\pL -]*\]|(?i:severity): [\pL-]+\.?$`)
	blocking = markdown.Vocabulary{"blocking", "blocker", "blockers", "reject level", "차단", "阻塞"}
	harmless = markdown.Vocabulary{"non", "not", "no", "none", "nothing", "was", "blocking call", "blocking calls", "blocking read", "비차단", "非阻塞"}
	advisory = markdown.Vocabulary{"advisory", "nit", "info"}
	// nothing is a first clause that says that there are no findings, as against "nothing checks the input".
	nothing = regexp.MustCompile(`(?i)^[\s\pP\pS]*(?:none|nothing|n/a|0|zero|없음|无|no(?: \w+)? (?:issue|finding|blocker|problem|concern)s?)` +
		`(?: (?:was|were|found|identified|observed|noted|detected|remain|remaining|open|left|blocking|to report)\b)*\s*(?:$|[,;()—–。]|\.(?:\s|$)|-+\s|in this\b)`)
	// location is all that may stand before a tag, as in "a.go:3 [blocking] leak".
	location = regexp.MustCompile(`^(?:\S*(?::[\d-]+|\x00)|.*:)[\s—–-]*$`)
	settled  = markdown.Vocabulary{"resolved", "fixed", "addressed", "closed", "withdrawn", "해결됨", "已解决"}
	// resolved is a statement that a finding is dealt with, as against "must be fixed" or "fixed-size buffer".
	resolved = regexp.MustCompile(`(?i)(?:(?:^|[\[(\]—–:;,.→]|--|\s-\s)\s*|\b(?:now|already|since|has been|have been|was)\s+)` +
		`(?:resolved|fixed|addressed|withdrawn)(?:\s*(?:$|[\]).,:;—–(])|\s+(?:in|by|at|since|now)\b)|해결됨|수정됨|已解决|已修复`)
	stillOpen = markdown.Vocabulary{"still", "unresolved", "not fixed", "not resolved", "partly", "partially", "미해결"}
)

// maxLead is how many bytes may stand before a tag that does not end its line.
const maxLead = 300

// isBlocking says that the text tags itself as a blocking finding, and gives what it says besides.
func isBlocking(text string) (rest string, tagged bool) {
	masked := ownWords(text)
	for _, at := range tags.FindAllStringIndex(masked, -1) {
		tag := masked[at[0]:at[1]]
		atEdge := at[0] == 0 || at[1] == len(masked) || at[0] < maxLead && location.MatchString(masked[:at[0]])
		if at[0] == 0 && advisory.In(tag) {
			break
		}
		if atEdge && blocking.In(tag) && !harmless.In(tag) {
			return text[:at[0]] + text[at[1]:], true
		}
	}
	return text, false
}

// isOpen says that a finding has content, and is neither struck out nor called resolved.
func isOpen(text string) bool {
	if strings.Trim(text, " :.") == "" || nothing.MatchString(markdown.Outside(text)) || nothing.MatchString(text) || strings.HasPrefix(text, "~~") {
		return false
	}
	masked := ownWords(text)
	return !resolved.MatchString(masked) || stillOpen.In(masked)
}

// tickedOff says that a finding's box is ticked, or that a bullet under it calls it resolved.
func tickedOff(node *markdown.Node) bool {
	return node != nil && (node.Ticked || node.Kind == markdown.Item && slices.ContainsFunc(node.Children, func(below *markdown.Node) bool {
		return below.Kind == markdown.Item && resolved.MatchString(below.Text) && !isOpen(below.Text)
	}))
}

func (r *reader) takeFinding(l line) bool {
	memberDepth := r.group.depth
	if r.group.kind == markdown.Item {
		memberDepth++
	}
	if l.kind != markdown.Item && l.depth == 0 || l.depth < memberDepth {
		r.group = line{}
	}
	rest, tagged := isBlocking(l.text)
	isLabel := l.kind == markdown.Heading || strings.HasSuffix(l.text, ":")
	if isLabel && len(markdown.Words(l.text)) <= maxGroupWords && (tagged || settled.Starts(l.text)) {
		r.group, r.section, r.current = l, findings, nil
		return true
	}
	member := r.group.text != "" && l.depth == memberDepth
	if !tagged && !member {
		return false
	}
	closed := settled.In(r.group.text)
	if check := readCheck(l.text); check.sure && (r.section == checks || check.labelled && !closed) {
		return false
	}
	if !closed && isOpen(rest) && isOpen(l.text) && !tickedOff(l.node) {
		r.open = append(r.open, claims.Remark{Text: l.text, Line: l.number})
	}
	return true
}

// maxGroupWords tells "Blocking findings:" from a finding that ends in a colon.
const maxGroupWords = 3
