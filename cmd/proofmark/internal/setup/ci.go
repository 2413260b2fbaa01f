package setup

import (
	"cmp"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

// carried is what the repository's own workflows teach about running its tests.
type carried struct {
	// services are as they were written, by name, without their ports.
	services map[string]*yaml.Node
	// plain are variables for the policy. Those of the job address a service, so only their names are.
	plain, ofJob map[string]string
	// tests are commands by their project's folder.
	tests map[string]string
	// taken and left tell a person what became of each thing.
	taken, left []string
}

// These are the parts of a workflow that bear on its tests.
type (
	ciWorkflow struct {
		On       yaml.Node
		Env      yaml.Node
		Defaults ciDefaults
		Jobs     yaml.Node
	}
	ciDefaults struct {
		Run struct {
			Dir string `yaml:"working-directory"`
		}
	}
	ciJob struct {
		RunsOn    yaml.Node `yaml:"runs-on"`
		Container yaml.Node
		Services  yaml.Node
		Env       yaml.Node
		Defaults  ciDefaults
		Steps     []ciStep
	}
	ciStep struct {
		Uses, Run, If string
		Dir           string `yaml:"working-directory"`
		Env, With     yaml.Node
	}
)

// pairs yields a mapping's entries in order. Anything else has none.
func pairs(node *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		mapping := cmp.Or(node.Alias, node)
		for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
			if value := mapping.Content[i+1]; !yield(mapping.Content[i].Value, cmp.Or(value.Alias, value)) {
				return
			}
		}
	}
}

func textOf(node *yaml.Node) string {
	text, _ := yaml.Marshal(node) // What was parsed can be written.
	return string(text)
}

func isExpression(text string) bool { return strings.Contains(text, "${{") }

var (
	onChanges = regexp.MustCompile(`\b(?:pull_request|push|merge_group|workflow_call)\b`)
	notLinux  = regexp.MustCompile(`(?i)^\W*(?:windows|macos)`)
)

const maxWorkflow = 1 << 20

// testStep is a step that runs tests on a push or a pull request.
type testStep struct {
	workflow ciWorkflow
	job      ciJob
	at       int
	// origin names its job for a person.
	command, dir, origin string
}

// readCI takes from the steps that run each project's tests.
func (s Setup) readCI() carried {
	c := carried{services: map[string]*yaml.Node{}, plain: map[string]string{}, ofJob: map[string]string{}, tests: map[string]string{}}
	var steps []testStep
	workflows := 0
	names, _ := fs.Glob(os.DirFS(string(s.tree)), ".github/workflows/*.y*ml")
	for _, name := range names {
		f := s.tree.read(name)
		if name == workflowPath || usesProofmark.MatchString(f.text) {
			continue
		}
		workflows++
		var workflow ciWorkflow
		if f.fault != nil || len(f.text) > maxWorkflow || yaml.Unmarshal([]byte(f.plain()), &workflow) != nil {
			c.leave("all of %s, which cannot be read as a workflow", name)
			continue
		}
		for id, node := range pairs(&workflow.Jobs) {
			var job ciJob
			if node.Decode(&job) == nil && onChanges.MatchString(textOf(&workflow.On)) && !notLinux.MatchString(textOf(&job.RunsOn)) {
				steps = append(steps, testStepsOf(workflow, job, fmt.Sprintf("job %q in %s", id, path.Base(name)))...)
			}
		}
	}
	if workflows > 0 && len(steps) == 0 {
		c.leave("anything, since no step plainly runs tests on a push or a pull request")
	}
	for _, project := range s.survey.Projects {
		own := slices.DeleteFunc(slices.Clone(steps), func(step testStep) bool { return step.dir != project.Path })
		steps = slices.DeleteFunc(steps, func(step testStep) bool { return step.dir == project.Path })
		if len(own) > 0 {
			c.readProject(project, s.survey, own)
		}
	}
	for _, step := range steps {
		c.leave("%s of %s, since no project was found in %q", brief(step.command), step.origin, step.dir)
	}
	return c
}

func (c *carried) take(format string, args ...any) {
	c.taken = append(c.taken, fmt.Sprintf(format, args...))
}

func (c *carried) leave(format string, args ...any) {
	if line := fmt.Sprintf(format, args...); !slices.Contains(c.left, line) {
		c.left = append(c.left, line)
	}
}

func testStepsOf(workflow ciWorkflow, job ciJob, origin string) (steps []testStep) {
	for i, step := range job.Steps {
		if slices.ContainsFunc(verify.Calls(step.Run), runsTests) {
			dir := path.Clean(cmp.Or(step.Dir, job.Defaults.Run.Dir, workflow.Defaults.Run.Dir, "."))
			steps = append(steps, testStep{workflow, job, i, strings.TrimSpace(step.Run), dir, origin})
		}
	}
	return steps
}

// readProject sets a test command only where the workflows have just one, since one of several runs only some tests.
func (c *carried) readProject(project verify.SurveyedProject, survey verify.Survey, steps []testStep) {
	first := steps[max(0, slices.IndexFunc(steps, func(step testStep) bool { return project.IsSuite(step.command) }))]
	others := slices.DeleteFunc(slices.Clone(steps), func(step testStep) bool { return step.command == first.command })
	what, why := brief(first.command)+" of "+first.origin, obstacle(project, survey, first.job, first.at)
	if len(others) > 0 {
		why = "the workflows test this project with several commands"
	}
	switch {
	case project.IsSuite(first.command):
		c.take("%s, which is the suite that was found anyway", what)
	case why != "":
		c.leave("%s, since %s; %s", what, why, instead(project))
	default:
		c.tests[project.Path] = first.command
		c.take("the test command %s", what)
	}
	for _, step := range others {
		c.leave("%s of %s", brief(step.command), step.origin)
	}
	c.readVersions(project, first)
	// The job with most services is likeliest to run every test.
	fullest := slices.MaxFunc(append([]testStep{first}, others...), func(a, b testStep) int { return len(a.job.Services.Content) - len(b.job.Services.Content) })
	c.readServices(fullest.job, fullest.origin)
	for _, env := range []*yaml.Node{&fullest.workflow.Env, &fullest.job.Env, &fullest.job.Steps[fullest.at].Env} {
		for name, value := range pairs(env) {
			c.readVariable(name, value.Value, fullest.job)
		}
	}
}

// readVersions tells of a toolchain's version that a job asks for and the image does not name.
func (c *carried) readVersions(project verify.SurveyedProject, test testStep) {
	_, tag, _ := strings.Cut(project.Image, ":")
	for _, step := range test.job.Steps[:test.at] {
		for key, value := range pairs(&step.With) {
			version := strings.TrimSuffix(value.Value, ".x")
			if strings.HasSuffix(key, "-version") && project.Image != "" && !isExpression(version) && !strings.Contains(tag, version) {
				c.leave("%s of %s; the image is %s, unless you set `image`", brief(key+": "+value.Value), test.origin, project.Image)
			}
		}
	}
}

func instead(project verify.SurveyedProject) string {
	if project.Suite == "" {
		return "set `setup` and `test` in the policy"
	}
	return brief(project.Suite) + " runs instead"
}

func brief(command string) string {
	const longest = 70
	return "`" + report.OneLine(strings.ReplaceAll(command, "\\\n", ""), longest) + "`"
}
