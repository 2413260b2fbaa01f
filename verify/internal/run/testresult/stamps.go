package testresult

import (
	"regexp"
	"strings"
	"sync"
)

var digitWord = regexp.MustCompile(`[[:xdigit:]][[:xdigit:]TZ:.+-]*`)

// unstamped is a name without its stamps: words with as many digits as a time or a random id has, and no issue's number.
func unstamped(name string) string {
	const fewestDigits = 10
	return digitWord.ReplaceAllStringFunc(name, func(word string) string {
		digits := 0
		for digit := '0'; digit <= '9'; digit++ {
			digits += strings.Count(word, string(digit))
		}
		if digits < fewestDigits {
			return word
		}
		return "\x00"
	})
}

// HasStamp says that a name may be another in the next run.
func HasStamp(name string) bool { return unstamped(name) != name }

// Register gives a test whose name has a stamp the name that it was first seen with. Its zero value is empty.
type Register struct {
	mutex sync.Mutex
	// first holds the names in the order in which they came, by what they have besides their stamps.
	first map[stampless][]string
	known map[string]bool
}

type stampless struct{ suite, name string }

// Settle gives each name that is new the first one like it that the report lacks.
func (r *Register) Settle(report Report) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.first == nil {
		r.first, r.known = map[stampless][]string{}, map[string]bool{}
	}
	present, passedOver := IDs(report.Tests), map[stampless]int{}
	for i, test := range report.Tests {
		key := stampless{test.Suite, unstamped(test.Name)}
		if key.name == test.Name || r.known[test.ID()] {
			continue
		}
		alike := r.first[key]
		for passedOver[key] < len(alike) && present[Test{Suite: test.Suite, Name: alike[passedOver[key]]}.ID()] {
			passedOver[key]++
		}
		if at := passedOver[key]; at < len(alike) {
			report.Tests[i].Name = alike[at]
		} else {
			r.first[key], r.known[test.ID()] = append(alike, test.Name), true
		}
		passedOver[key]++
	}
}
