package plan

import (
	"regexp"

	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// topic is what a heading or a label introduces.
type topic int

const (
	unknown topic = iota
	fileList
	criteriaList
	verification
	step
	amendmentLog
	// excluded is what the plan will not do or touch.
	excluded
	// commentary is about the plan, and promises nothing.
	commentary
	// background is any other field that plans are known to have.
	background
)

var (
	stepWords     = markdown.Vocabulary{"step", "steps", "단계", "步骤"}
	criteriaWords = markdown.Vocabulary{
		"acceptance", "success criteria", "criteria", "done when", "definition of done", "exit criteria", "completion criteria",
		"수용 기준", "인수 기준", "완료 기준", "완료 조건", "성공 기준", "승인 기준", "验收", "完成标准",
	}
	verificationWords = markdown.Vocabulary{
		"verification", "validation strategy", "test strategy", "testing strategy", "test command", "test commands", "test plan",
		"e2e command", "how to verify", "검증", "验证",
	}
	fileWords      = markdown.Vocabulary{"file", "files", "파일", "文件"}
	amendmentWords = markdown.Vocabulary{"amendment", "amendments", "plan amendment", "plan amendments", "계획 수정", "수정 기록", "변경 이력", "修订记录"}
	excludedWords  = markdown.Vocabulary{
		"out of scope", "not", "non goals", "unchanged", "untouched", "excluded", "off limits", "never", "forbidden",
		"제외", "범위 밖", "무수정", "금지", "范围外", "不修改",
	}
	commentaryWords = markdown.Vocabulary{"critic", "self review", "rollback", "risks", "롤백", "回滚"}
	backgroundWords = markdown.Vocabulary{
		"goal", "architecture", "tech stack", "work scope", "scope", "dependencies", "depends on", "assumptions", "context",
		"constraints", "project capability discovery", "목표", "의존성", "目标", "依赖",
	}
	sectionNumber = regexp.MustCompile(`^[\d.)\s]+`)
)

// maxTopicWords keeps a heading that merely mentions a file or a test from being read as a field.
const maxTopicWords = 5

func topicOf(node *markdown.Node) topic {
	if node.Label == "" || node.Level == 1 {
		return unknown
	}
	label := sectionNumber.ReplaceAllString(markdown.Outside(node.Label), "")
	switch {
	case stepWords.Starts(label):
		return step
	case commentaryWords.Starts(label):
		return commentary
	case amendmentWords.Starts(label):
		return amendmentLog
	case criteriaWords.Starts(label):
		return criteriaList
	case verificationWords.Starts(label):
		return verification
	case len(markdown.Words(label)) > maxTopicWords:
		return unknown
	case excludedWords.In(label) || markdown.Vocabulary{"out"}.Is(label):
		return excluded
	case fileWords.In(label):
		return fileList
	case backgroundWords.Is(label):
		return background
	}
	return unknown
}

// adoptGroups puts labels such as "**Create:**" under the empty "**Files:**" that they follow.
func adoptGroups(parent *markdown.Node) {
	var kept []*markdown.Node
	var owner *markdown.Node
	for _, node := range parent.Children {
		if owner != nil && isGroupOf(topicOf(owner), node) {
			owner.Children = append(owner.Children, node)
			continue
		}
		kept, owner = append(kept, node), nil
		if node.Kind == markdown.Paragraph && node.Value == "" && len(node.Children) == 0 {
			owner = node
		}
		adoptGroups(node)
	}
	parent.Children = kept
}

func isGroupOf(owner topic, node *markdown.Node) bool {
	if node.Kind != markdown.Paragraph || topicOf(node) != unknown || taskHeading.MatchString(node.Text) {
		return false
	}
	return owner == fileList && actionIn(node.Label) != "" || owner == criteriaList && node.Label != "" && node.Value == ""
}
