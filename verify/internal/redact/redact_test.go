package redact

import (
	"encoding/base64"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestText(t *testing.T) {
	t.Parallel()
	r := New([]string{`pa"ss/word`, "first-line\r\nsecond-line\n", "abc123", "123xyz", "", "1", "true", "4711", "two words", "bell\a\\é"})
	for text, want := range map[string]string{
		`a pa"ss/word b`:                    "a *** b",
		`{"Output":"pa\"ss/word"}`:          `{"Output":"***"}`,
		`"{\"Output\":\"pa\\\"ss/word\"}"`:  `"{\"Output\":\"***\"}"`,
		fmt.Sprintf("%q", "bell\a\\é"):      `"***"`,
		"?p=pa%22ss%2Fword":                 "?p=***",
		"YWJjMTIz":                          "***",
		"second-line, first-line":           "***, ***",
		"abc123xyz abc123abc123":            "*** ******",
		"pin 4711, two words":               "pin ***, ***",
		"\x1b[31mabc\x1b[0m123 \x1b":        "\x1b[31m*** \x1b",
		"ok 1 - true ends with abc1":        "ok 1 - true ends with abc1",
		"a second try … on the first of it": "a second try … on the first of it",
	} {
		if got := r.Text(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// alphabet has no character twice, and none that the texts around it have.
const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

func TestNoPieceOfACutOrWrappedSecretShows(t *testing.T) {
	t.Parallel()
	for _, secret := range []string{alphabet, alphabet[:8]} {
		r := New([]string{secret})
		for at := stub; at <= len(secret)-stub; at++ {
			start, end := secret[:at], secret[at:]
			for _, text := range []string{
				"got " + start + "\r\n    " + end + " here",
				"got " + start + "\n[17 bytes of output left out]\n" + end + " here",
				"got " + start + "\n…\n" + end + " here",
				fmt.Sprintf("got %q here", start+" …"),
			} {
				if got := r.Text(text); strings.ContainsAny(got, alphabet) || !strings.HasPrefix(got, "got ") || !strings.HasSuffix(got, " here") {
					t.Errorf("%q shows as %q", text, got)
				}
			}
		}
	}
	if got := New([]string{alphabet}).Text(fmt.Sprintf("%.12q", alphabet[5:])); got != `"***"` {
		t.Errorf("a piece from the middle shows as %s", got)
	}
}

func TestSecretWithinBase64(t *testing.T) {
	t.Parallel()
	for _, user := range []string{"a:", "ab:", "abc:"} {
		got := New([]string{alphabet}).Text(base64.StdEncoding.EncodeToString([]byte(user + alphabet)))
		if len(got) > len("YWJjOkFC***==") {
			t.Errorf("after %q it shows as %s", user, got)
		}
	}
}

func TestFields(t *testing.T) {
	t.Parallel()
	type enum string
	type node struct {
		Text  string
		Enum  enum
		ID    string `redact:"-"`
		Lines []string
		Next  *node
	}
	got := node{"blocked", "blocked", "blocked", []string{"is blocked"}, &node{Text: "blocked"}}
	Fields(New([]string{"blocked"}), &got)
	if want := (node{"***", "blocked", "blocked", []string{"is ***"}, &node{Text: "***"}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
