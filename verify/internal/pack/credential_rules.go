package pack

import (
	"cmp"
	_ "embed"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/viper"
	"github.com/zricethezav/gitleaks/v8/config"
)

//go:embed credential.toml
var ownRules string

// credentialRules are those of gitleaks and our own. No file of the repository has a say in them. The scanner of
// gitleaks is not linked, since its archive readers and templates would slow every start and every build of the action.
var credentialRules = sync.OnceValues(func() ([]config.Rule, error) {
	// Both texts are lists of tables, so together they are one configuration, whose allowlists apply to all.
	text := strings.Replace(config.DefaultConfig, "\n[allowlist]\n", "\n[[allowlists]]\n", 1) + ownRules
	reader := viper.New()
	reader.SetConfigType("toml")
	var written config.ViperConfig
	if err := cmp.Or(reader.ReadConfig(strings.NewReader(text)), reader.Unmarshal(&written)); err != nil {
		return nil, err
	}
	all, err := written.Translate()
	// A rule with a path is for a kind of file that no pack holds.
	rules := slices.DeleteFunc(all.GetOrderedRules(), func(rule config.Rule) bool { return rule.Path != nil })
	for i := range rules {
		rules[i].Allowlists = slices.Concat(rules[i].Allowlists, all.Allowlists)
	}
	return rules, err
})

// concerns says whether a text in lower case is worth a rule's pattern.
func concerns(rule config.Rule, lower string) bool {
	return len(rule.Keywords) == 0 || slices.ContainsFunc(rule.Keywords, func(word string) bool { return strings.Contains(lower, word) })
}

// firstSecret is the offset of the first secret that a rule finds in a line, or -1.
func firstSecret(rule config.Rule, line string) int {
	for _, groups := range rule.Regex.FindAllStringSubmatch(line, -1) {
		match, secret := groups[0], groups[rule.SecretGroup]
		if rule.SecretGroup == 0 {
			secret = cmp.Or(cmp.Or(groups[1:]...), match)
		}
		allows := func(list *config.Allowlist) bool {
			target := map[string]string{"match": match, "line": line}[list.RegexTarget]
			stopped, _ := list.ContainsStopWord(secret)
			// A list that needs all its conditions names paths too.
			return list.MatchCondition == config.AllowlistMatchOr && (stopped || list.RegexAllowed(cmp.Or(target, secret)))
		}
		if entropy(secret) > rule.Entropy && !slices.ContainsFunc(rule.Allowlists, allows) {
			return strings.Index(line, secret)
		}
	}
	return -1
}

// entropy is Shannon's, in bits for each byte.
func entropy(text string) (bits float64) {
	var counts [256]float64
	for i := range len(text) {
		counts[text[i]]++
	}
	for _, count := range counts {
		if share := count / float64(len(text)); count > 0 {
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
