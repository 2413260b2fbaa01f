package pack

import (
	"strings"
	"testing"
)

func TestCredential(t *testing.T) {
	t.Parallel()
	random := strings.Repeat("a1B2", 9)
	for text, found := range map[string]bool{
		"used ghp_" + random:                      true,
		"Authorization: Bearer " + random:         true,
		"DEPLOY_TOKEN=" + random:                  true,
		"-----BEGIN RSA " + "PRIVATE KEY-----\r":  true,
		"no `-----BEGIN PRIVATE KEY-----` is in":  false,
		"searched for ghp_ and AKIA, no match":    false,
		"ghp_" + strings.Repeat("x", 36):          false,
		"Authorization: Bearer $TOKEN":            false,
		"postgres://app:devsecret1@localhost/app": false,
		"PLAN_SHA256: " + random:                  false,
	} {
		if line, kind := Credential([]byte("first\n" + text)); (line == 2) != found {
			t.Errorf("%q: line %d, kind %q", text, line, kind)
		}
	}
}
