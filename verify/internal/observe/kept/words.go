package kept

import (
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/markdown"
)

var (
	name = regexp.MustCompile(`[A-Za-z_$][\w$]*`)
	part = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+`)
	// acronym parts "HTTPServer" before its last capital.
	acronym = regexp.MustCompile(`([A-Z])([A-Z][a-z]{2})`)
	ending  = regexp.MustCompile(`(?:ation|ing|ion|ies|ed|es|er|[esy])$`)
)

type set map[string]bool

func (s set) add(words ...string) {
	for _, word := range words {
		s[word] = true
	}
}

// share is the part of some words that the set has.
func (s set) share(words []string) float64 {
	has := 0
	for _, word := range words {
		if s[word] {
			has++
		}
	}
	return float64(has) / float64(max(1, len(words)))
}

func setOf(words []string) set {
	s := set{}
	s.add(words...)
	return s
}

// stems are the distinct words of a text or an identifier, cut so that "rendering" meets "Render".
func stems(text string) []string {
	const shortest = 3
	var all []string
	for _, word := range part.FindAllString(acronym.ReplaceAllString(text, "$1 $2"), -1) {
		word = strings.ToLower(word)
		for range 2 {
			if cut := ending.ReplaceAllString(word, ""); len(cut) >= shortest {
				word = cut
			}
		}
		all = append(all, word)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// ofAnyTask are the words that say nothing of what a task is about.
var ofAnyTask = setOf(stems(`add create write implement update define test unit integration property verify ensure validates requirements
	benchmark the and for with that from into when all are new use based correct each both should file cases coverage spec`))

var pathLike = regexp.MustCompile(`\S*(?:/|\.[a-z]{1,4}\b)\S*`)

// topic is what a text is about, in stems. It is empty for a text in a script that code is not written in.
func topic(text string) []string {
	return telling(stems(pathLike.ReplaceAllString(markdown.Outside(text), " ")))
}

func telling(words []string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return len(word) < 3 || ofAnyTask[word] })
}
