package inert

import (
	"html"
	"regexp"
	"strings"
)

// maxLine is the most characters in one piece of a Line, so that no one value can crowd out the rest of a report.
const maxLine = 2000

// Line is one line of prose and code that can be written safely in each format.
type Line []span

type span struct {
	text string
	code bool
}

var (
	backticked = regexp.MustCompile("``(.+?)``|`([^`]+)`")
	// A tick means that Proofmark saw something pass, so prose may not bring its own.
	tick = regexp.MustCompile(`[✅✔☑✓🗸🗹]\x{FE0F}? ?`)
	// active matches a word that GitHub acts on after Markdown's escapes are gone: a mention, an address, an issue, a
	// ticket, a commit, an emoji's name or mathematics. It leaves only code alone.
	active = regexp.MustCompile(`[@$]|#\d|://|(?i:www\.|\bgh-\d|\b[0-9a-f]{7,40}\b)|[A-Z]{2}-\d|:[\w+-]+:`)
	word   = regexp.MustCompile(`[^ ]+`)

	markup      = regexp.MustCompile("[\\\\`*_\\[\\]<>&~|#]")
	blockOpener = regexp.MustCompile(`^(\d*)([-+=:.)])( |$|[-=])`)
	oneLine     = strings.NewReplacer("\n", " ", "\t", " ")
)

// Prose reads text in which backticks mark code.
func Prose(text string) Line {
	text = flatten(text)
	var line Line
	end := 0
	for _, at := range backticked.FindAllStringIndex(text, -1) {
		line = append(line, span{text: dropTicks(text[end:at[0]])}, span{text: unquote(text[at[0]:at[1]]), code: true})
		end = at[1]
	}
	return append(line, span{text: strings.TrimRight(dropTicks(text[end:]), " ")})
}

// Code takes all of text as code.
func Code(text string) Line {
	return Line{{text: flatten(text), code: true}}
}

func flatten(text string) string {
	text = strings.TrimSpace(text)
	if runes := []rune(text); len(runes) > maxLine {
		text = string(runes[:maxLine]) + "…"
	}
	return strings.TrimSpace(oneLine.Replace(Plain(text)))
}

func dropTicks(text string) string {
	return tick.ReplaceAllString(text, "")
}

func unquote(code string) string {
	if strings.HasPrefix(code, "``") {
		return strings.TrimSpace(code[2 : len(code)-2])
	}
	return code[1 : len(code)-1]
}

// Terminal writes the line as plain text, with code in backticks unless the line is nothing else.
func (l Line) Terminal() string {
	if len(l) == 1 {
		return Plain(l[0].text)
	}
	var out strings.Builder
	for _, s := range l {
		if s.code {
			out.WriteString("`" + s.text + "`")
		} else {
			out.WriteString(s.text)
		}
	}
	return Plain(out.String())
}

// Markdown writes the line for a paragraph, a heading or a list item, but not for a pipe table.
func (l Line) Markdown() string {
	text := l.write(func(prose string) string { return markup.ReplaceAllString(prose, `\$0`) }, codeSpan)
	return blockOpener.ReplaceAllString(strings.TrimSpace(text), `$1\$2$3`)
}

// HTML writes the line for an HTML block, where Markdown is not read.
func (l Line) HTML() string {
	return l.write(html.EscapeString, func(code string) string { return "<code>" + html.EscapeString(code) + "</code>" })
}

// write joins neighbouring code, because two spans side by side would make one longer run of backticks.
func (l Line) write(prose, code func(string) string) string {
	var out, pending strings.Builder
	flush := func() {
		if pending.Len() == 0 {
			return
		}
		// A backtick may be part of a mail address, so some parsers link one that starts in the prose before it.
		if before := out.String(); strings.Contains(pending.String(), "@") && strings.TrimRight(before, ` "(`) == before && before != "" {
			out.WriteString(" ")
		}
		out.WriteString(code(pending.String()))
		pending.Reset()
	}
	for _, whole := range l {
		for _, s := range whole.disarm() {
			switch {
			case s.code:
				pending.WriteString(s.text)
			case s.text != "":
				flush()
				out.WriteString(prose(s.text))
			}
		}
	}
	flush()
	return Plain(out.String())
}

// disarm turns the active words of prose into code. Unlike a zero-width space, that survives copying.
func (s span) disarm() []span {
	if s.code || !active.MatchString(s.text) {
		return []span{s}
	}
	var spans []span
	end := 0
	for _, at := range word.FindAllStringIndex(s.text, -1) {
		whole := s.text[at[0]:at[1]]
		if !active.MatchString(whole) {
			continue
		}
		opened := strings.TrimLeft(whole, `"'(`)
		bare := strings.TrimRight(opened, `"'),.;`)
		start := at[1] - len(opened)
		spans = append(spans, span{text: s.text[end:start]}, span{text: bare, code: true})
		end = start + len(bare)
	}
	return append(spans, span{text: s.text[end:]})
}

func codeSpan(code string) string {
	code = breakLongRuns(code)
	quotes := strings.Repeat("`", longestBackticks(code)+1)
	if len(quotes) > 1 {
		code = " " + code + " "
	}
	return quotes + code + quotes
}

// Fence writes text as a Markdown code block that the text cannot close.
func Fence(text string) string {
	text = breakLongRuns(strings.Trim(Plain(text), "\n"))
	fence := strings.Repeat("`", max(3, longestBackticks(text)+1))
	return fence + "text\n" + text + "\n" + fence
}

// breakLongRuns bounds the delimiters: GitHub's parser stops counting backticks, and then sees no code at all.
func breakLongRuns(text string) string {
	run := strings.Repeat("`", 32)
	return strings.ReplaceAll(text, run, run+" ")
}

func longestBackticks(text string) (longest int) {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	return longest
}
