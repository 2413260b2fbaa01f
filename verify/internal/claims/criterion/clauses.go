package criterion

import (
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// parts are the pieces of which the phrases are made. In the text that they match, "`" stands for a code span.
var parts = strings.NewReplacer(
	"TEXTS", "`(?: ?(?:,? ?(?:and|then|and then|followed by)|[,、和与及와과]|및) ?`)*",
	"NUMBER", "(?:(?P<number>\\d+|zero)\\b|`)",
	"PRINTS", `(?:prints?|outputs?|reports?|shows?|writes?|emits?|displays?|lists?|says?|gives?|yields?|produces?|printing)`,
	"STREAM", `(?:the )?(?:std(?:out|err)|standard (?:output|error))`,
	"OUTPUT", `(?:(?:its|the) )?(?:output|std(?:out|err)|standard (?:output|error))`,
	"EXITS", `(?:exits?|exiting|(?:returns?|gives?|fails?|ends?)(?: with)?(?: an?)? (?:exit|status)|(?:the |its |an? )?(?:exit|return(?: code| status)))`,
	"CODE", `(?: with)?(?: an?)?(?: exit)?(?: status)?(?: ?code)?(?: is| of)? ?[=:]* ?`,
	"KOEND", `\p{Hangul}*(?: (?:끝|종료|반환|한다|된다|함)\p{Hangul}*)?`,
)

func phrase(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`^(?i:` + parts.Replace(pattern) + `)`)
}

// said holds the values that a matched phrase gave.
type said struct {
	// texts are its code spans, and then its number.
	texts  []string
	stream stream
	// loose says that nothing but a loose verb ties it to the output.
	loose bool
}

// clause is one way to state an expectation. apply is false if the words do not suit the command.
type clause struct {
	phrase *regexp.Regexp
	apply  func(*Check, said) bool
}

const (
	onStream = `(?: (?:on|to|in) (?:STREAM|its output|the output))?`
	koStream = `(?:(?:std(?:out|err)|표준 ?(?:출력|오류|에러))(?:에|으로|로) )?`
	zhStream = `(?:[在向]? ?(?:std(?:out|err)|标准(?:输出|错误))[中上]? ?)?`
)

// clauses are tried in order, so the longer of two that start alike comes first.
var clauses = []clause{
	{phrase(`EXITSCODE(?:non-?zero|(?:≠|!=) ?0|an error)(?: exit)?(?: status| code)?|(?:a )?non-?zero exit(?: status| code)?|` +
		`0이 아닌 (?:종료 )?코드KOEND|(?:退出|返回)码(?:非 ?[0零]|不为 ?0)`), fails},
	{phrase(`EXITSCODENUMBER(?:으?로KOEND)?|(?:종료|exit) ?코드[가는]? ?NUMBER(?:KOEND)|` +
		`以?(?:退出|返回|状态)(?:状态)?码[为是]? ?NUMBER(?: ?退出)?`), exits},
	{phrase(`(?:exits?|runs?|completes?|finishes|builds?|compiles?) (?:successfully|cleanly|without (?:errors?|failures?))|` +
		`(?:pass(?:es)?|succeeds?|(?:is |are |stays? |remains? )?green)\b|(?:모두 |전부 )?(?:통과|성공)\p{Hangul}*|(?:全部|均|都)?(?:通过|成功)`), passes},
	{phrase(`(?:all (?:the |its )?tests|every test) pass(?:es|ing)?|(?:no|none|0|zero) (?:tests? )?fail(?:ures?|ing|ed|s)?\b`), testsPass},
	{phrase(`(?:all )?NUMBER (?:passing tests?|tests? pass(?:ing|ed)?|pass(?:ing|ed)|tests?)\b`), passCount},
	{phrase(`fails?\b|실패(?:한다|함)|失败`), fails},
	{phrase(`(?:PRINTS|finds?|returns?|match(?:es)?|has) (?:nothing|(?:no|empty) output)` + onStream + `|no output` + onStream +
		`|nothing (?:on|to) STREAM|no STREAM|OUTPUT (?:is|stays) empty|is (?:silent|empty)|` + koStream +
		`(?:출력이? ?(?:없\p{Hangul}*|0줄)|아무것도 출력하지 않\p{Hangul}*)|(?:没有|无)(?:任何)?输出|输出为空`), silent},
	{phrase(`(?:(?:PRINTS|finds?|returns?|has) )?(?:no|0|zero) (?:match(?:es)?|hits?|results?|lines)\b|0건|无匹配`), findsNothing},
	{phrase(`(?:(?:does not|doesn't|no longer|never|not) PRINTS|OUTPUT (?:does not|no longer) (?:contains?|includes?|mentions?)) TEXTS` +
		onStream + `|` + koStream + `TEXTS ?[을를이가] 출력[하되]지 않\p{Hangul}*|(?:不再?输出|输出中?不包?含) ?TEXTS`), states(absent)},
	{phrase("(?:(?:its|the) )?(?:last|final) line(?: of OUTPUT)?(?: is| reads)? `|(?:OUTPUT )?ends with `|" +
		"PRINTS ` (?:as|on) (?:its|the) (?:last|final) line|마지막 줄[이은] `KOEND|最后一行[是为] ?`"), states(lastLine)},
	{phrase(`(?:(?:PRINTS|returns?|is) )?(?:≥|>=|at least) ?NUMBER`), countsAs(atLeast)},
	{phrase(`(?:PRINTS|OUTPUT is) exactly TEXTS` + onStream), states(wholeLine)},
	{phrase(`(?:PRINTS(?: the)?(?: lines?| text| message| both)?|(?:PRINTS (?:an? )?(?:line|message|error|output|usage) )?` +
		`(?:containing|including)|OUTPUT (?:contains?|includes?|shows?|is|has)):? TEXTS` + onStream + `|TEXTS (?:on|to|in) (?:STREAM|(?:its|the) output)|` +
		koStream + `TEXTS ?[을를이가] ` + koStream + `(?:출력|표시)(?:한다|된다|하고|되고|하며|함|됨)?|출력에 TEXTS ?[이가] 포함\p{Hangul}*|` +
		zhStream + `(?:输出|打印|显示)(?:中?包含|为)?:? ?TEXTS`), states(somewhere)},
	{phrase(`(?:PRINTS|returns?|is|==?|输出)(?: exactly)? ?NUMBER`), countsAs(count)},
}

func exits(c *Check, s said) bool {
	const highest = 255
	code := number(s.texts[0])
	fits := code >= 0 && code <= highest && (c.Exit != withCode || c.Code == code)
	c.Exit, c.Code = withCode, code
	return fits
}

func passes(c *Check, _ said) bool {
	return exits(c, said{texts: []string{"0"}})
}

func testsPass(c *Check, s said) bool {
	return c.Script.Has(shell.Test, shell.Artifact) && passes(c, s)
}

func passCount(c *Check, s said) bool {
	c.Tests = number(s.texts[0])
	return testsPass(c, s)
}

func fails(c *Check, _ said) bool {
	fits := !c.WantsSuccess()
	if c.Exit == unstated {
		c.Exit = nonZero
	}
	return fits
}

func silent(c *Check, s said) bool {
	if counts(c.Script) {
		return countsAs(count)(c, said{texts: []string{"0"}})
	}
	c.Prints = append(c.Prints, printed{Form: nothing, Stream: s.stream, Guessed: s.loose && c.Script.Has(shell.Artifact)})
	return true
}

func findsNothing(c *Check, s said) bool {
	return searches(c.Script) && silent(c, s)
}

func countsAs(how form) func(*Check, said) bool {
	return func(c *Check, s said) bool {
		c.Prints = append(c.Prints, printed{Form: how, Text: s.texts[0]})
		return counts(c.Script) && number(s.texts[0]) >= 0
	}
}

// variableText matches an expected text that has a placeholder, or that differs from run to run. Such a text cannot be
// compared with the output.
var variableText = regexp.MustCompile(`\.\.\.|…|<[\pL][\pL\pN_ -]*>|\$\{|\{\pL+\}|\b(?:N|X\.Y\S*|YYYY\S*)\b|\d\.\d+m?s\b|\.\*`)

// fileName matches what a command more likely makes than prints.
var fileName = regexp.MustCompile(`^\S*(\.\pL[\pL\pN]*|/)$`)

func states(how form) func(*Check, said) bool {
	return func(c *Check, s said) bool {
		for _, text := range s.texts {
			// A tool that only looks at files has no other way to give or list something than to print it.
			p := printed{Form: how, Text: text, Stream: s.stream, Guessed: s.loose && c.Script.Has(shell.Artifact, shell.Build)}
			if counts(c.Script) && number(text) >= 0 && how != absent {
				p.Form = count
			}
			if p.Guessed && fileName.MatchString(text) || squeezed(escapes.Replace(text)) == "" || (variableText.MatchString(text) && !strings.Contains(text, "</")) {
				c.Partial = true
				continue
			}
			c.Prints = append(c.Prints, p)
		}
		return true
	}
}
