package verify

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// DescriptionDigest is what a Result holds of a description. It is empty for one that says nothing.
func DescriptionDigest(description string) string {
	text := strings.TrimSpace(markdown.Text([]byte(description)))
	if text == "" {
		return ""
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text)))
}

// AfterEdit marks a pass whose head did not pass while the description read otherwise.
func (r Result) AfterEdit(earlier string) Result {
	if r.Verdict == Pass {
		r.Headline = "the description was edited " + earlier + "; " + r.Headline
		r.Notices = append(r.Notices, "the description was edited "+earlier+", with no new commit; read its edit history for a claim that was dropped or a task that was deferred")
	}
	return r
}
