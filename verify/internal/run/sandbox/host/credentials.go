package host

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

// Credentials lists the tokens and passwords in the variables and settings files that commands inherit.
func Credentials(tools []lang.Tools) []string {
	m := machineWith(tools)
	var found []string
	for _, pair := range m.allowedEnv() {
		name, value, _ := strings.Cut(pair, "=")
		// A proxy's address may lack its scheme, and a variable of options holds a setting in each word.
		if strings.HasSuffix(strings.ToUpper(name), "PROXY") && !strings.Contains(value, "://") {
			value = "http://" + value
		}
		found = slices.Concat(found, credentialsOf(name, value), credentialsIn(strings.Join(strings.Fields(value), "\n")))
	}
	for _, tools := range m {
		for _, file := range tools.Settings {
			found = append(found, m.read(file).credentials...)
		}
	}
	slices.Sort(found)
	return slices.DeleteFunc(slices.Compact(found), func(value string) bool { return value == "" })
}

var (
	secretKey  = regexp.MustCompile(`(?i)(token|password|passwd|passphrase|secret|secret[-_.]?key|_auth|(^|[:_])key)$`)
	assignment = regexp.MustCompile(`(?m)([\w.-]+)["']?[ \t]*=[ \t]*("[^"\n]*"|'[^'\n]*'|[^\r\n]*)`)
	userInfo   = regexp.MustCompile(`://([^\s/"<>]+)@`)
)

const (
	// tokenLength tells a token that stands in a user name's place from a name, which is no secret.
	tokenLength = 16
	// Below shortPassword, redaction may pass a value over, so it is hidden together with the name.
	shortPassword = 6
)

// credentialsIn reads addresses and key=value lines, also those that are commented out.
func credentialsIn(text string) []string {
	var found []string
	for _, match := range assignment.FindAllStringSubmatch(text, -1) {
		found = append(found, credentialsOf(match[1], strings.Trim(match[2], `"' `))...)
	}
	for _, match := range userInfo.FindAllStringSubmatch(text, -1) {
		decoded, _ := url.PathUnescape(match[1])
		for _, info := range []string{match[1], decoded} {
			name, password, _ := strings.Cut(info, ":")
			found = append(found, password, base64.StdEncoding.EncodeToString([]byte(info)))
			if len(password) < shortPassword {
				found = append(found, info)
			}
			if len(name) >= tokenLength {
				found = append(found, name)
			}
		}
	}
	return found
}

// credentialsOf returns the forms in which a setting's value may show, if its key says that it is secret.
func credentialsOf(key, value string) []string {
	if !secretKey.MatchString(key) || strings.HasPrefix(value, "${") {
		return nil
	}
	bare := value
	if end := strings.IndexAny(value, ";#"); end > 0 {
		bare = strings.TrimSpace(value[:end]) // The rest may be a comment.
	}
	found := []string{value, bare, bare[strings.LastIndex(bare, " ")+1:]} // "Bearer" may come first.
	// Some tools keep a password, or a name and a password, in base64.
	if key = strings.ToLower(key); strings.HasSuffix(key, "_auth") || strings.HasSuffix(key, "_password") {
		if decoded, err := base64.StdEncoding.DecodeString(bare); err == nil {
			_, password, _ := strings.Cut(string(decoded), ":")
			found = append(found, string(decoded), password)
		}
	}
	return found
}
