package pack

import (
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// credentialForms capture the secret part. They are forms that an issuer gives, or places where only a secret stands.
var credentialForms = []struct {
	kind string
	form *regexp.Regexp
}{
	{"a private key", regexp.MustCompile(`(-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----)(?:\s*$|\\n)`)},
	{"a GitHub token", regexp.MustCompile(`\b(gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{40,})`)},
	{"an AWS access key", regexp.MustCompile(`\b((?:AKIA|ASIA)[A-Z0-9]{16})\b`)},
	{"an API key", regexp.MustCompile(`\b(sk-(?:ant|proj)-[\w-]{32,}|sk-[A-Za-z0-9]{32,}|[sr]k_live_\w{20,}|AIza[\w-]{35}|xox[abprs]-\d[\w-]{20,}|glpat-[\w-]{20,}|npm_[A-Za-z0-9]{36}|[0-9a-f]{32}\.[A-Za-z0-9]{16}\b)`)},
	{"an authorization header", regexp.MustCompile(`(?i)authorization["']?: *["']?(?:bearer|basic|token) +([\w.+/=-]{32,})`)},
	{"a password in an address", regexp.MustCompile(`://[^\s/:@]+:([^\s/@]{8,}@[\w.-]+)`)},
	{"a secret in a variable", regexp.MustCompile(`\b[A-Z_]*(?:SECRET|TOKEN|PASSWORD|API_KEY|SECRET_(?:ACCESS_)?KEY)=["']?([A-Za-z0-9+/]{24,})`)},
}

// standIn finds the signs of a value that was made up, masked or is only good on the author's machine.
var standIn = regexp.MustCompile(`(?i)example|redacted|placeholder|dummy|password|x{6}|\*{3}|[$<{]|@(localhost|127\.0\.0\.1|[\w-]+)$`)

// Credential finds the first line that holds a credential, and says of what kind. The line is 0 if there is none.
func Credential(data []byte) (line int, kind string) {
	for i, text := range strings.Split(markdown.Text(data), "\n") {
		for _, known := range credentialForms {
			for _, match := range known.form.FindAllStringSubmatch(text, -1) {
				if !standIn.MatchString(match[1]) {
					return i + 1, known.kind
				}
			}
		}
	}
	return 0, ""
}
