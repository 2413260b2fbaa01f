package receipt

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
)

var sharedLabel = regexp.MustCompile(`^C(\d{1,2}) ?(?:([-–~])|[,/&+]|and) ?C(\d{1,2})\b`)

// spreadAnswer repeats "C4, C5: N/A" for each check that it names. A range stands only for N/A: "C1-C6: YES" shows no checks.
func spreadAnswer(text string) []string {
	var own []string
	for m := sharedLabel.FindStringSubmatch(text); m != nil; m = sharedLabel.FindStringSubmatch(text) {
		from, _ := strconv.Atoi(m[1])
		to, _ := strconv.Atoi(m[3])
		if to <= from {
			break
		}
		text = text[len(m[0])-len(m[3])-1:]
		own = append(own, m[1])
		if m[2] != "" && readCheck(text).answer == claims.NotApplicable {
			for number := from + 1; number < to; number++ {
				own = append(own, strconv.Itoa(number))
			}
		}
	}
	for i, number := range own {
		own[i] = "C" + number + leadingLabel.ReplaceAllString(text, "")
	}
	return append(own, text)
}

// splitChecks cuts "C1: YES; C2: N/A" into its checks.
func splitChecks(text string) []string {
	masked := ownWords(text)
	if !leadingLabel.MatchString(masked) {
		return []string{text}
	}
	if sharedLabel.MatchString(text) {
		return spreadAnswer(text)
	}
	var parts []string
	start := 0
	latest := readCheck(text).number
	for _, m := range innerLabel.FindAllStringSubmatchIndex(masked, -1) {
		// Only the next number starts a check; any other refers to one.
		follows := m[2] >= 0 && masked[m[2]:m[3]] == strconv.Itoa(latest+1)
		if follows || m[2] < 0 && len(parts) > 0 {
			parts = append(parts, strings.TrimRight(text[start:m[0]], " ;,|-"))
			start, latest = m[0]+1, latest+1
		}
	}
	return append(parts, strings.TrimSpace(text[start:]))
}
