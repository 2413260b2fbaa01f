package setup

import (
	"cmp"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

func (c *carried) readServices(job ciJob, origin string) {
	for name, service := range pairs(&job.Services) {
		kept := &yaml.Node{Kind: yaml.MappingNode}
		for key, value := range pairs(service) {
			if key != "ports" {
				kept.Content = append(kept.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
			}
		}
		var alone yaml.Node
		switch text := textOf(kept); {
		case c.services[name] != nil:
		case isExpression(text) || len(kept.Content) == 0 || yaml.Unmarshal([]byte(text), &alone) != nil:
			c.leave("the service %q of %s, since it depends on the job's context", name, origin)
		default:
			c.services[name] = kept
			c.take("the service %q of %s; tests reach it under that name, and not at localhost", name, origin)
		}
	}
}

var (
	localAddress = regexp.MustCompile(`\b(?:localhost|127\.0\.0\.1)\b(?::(\d+))?`)
	// ofTheRunner are the variables that steer the runner or a toolchain's install, and not the tests.
	ofTheRunner  = regexp.MustCompile(`^(?:CI|PATH|HOME|(?:GITHUB|RUNNER|ACTIONS|FORCE_JAVASCRIPT)_.*|.*_VERSION|.*COLORS?)$`)
	variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

func (c *carried) readVariable(name, value string, job ciJob) {
	switch {
	case ofTheRunner.MatchString(name) || !variableName.MatchString(name):
		return
	case strings.Contains(value, "secrets.") && isExpression(value):
		c.leave("the variable %s, since a pull request's code could read the secret", name)
		return
	case isExpression(value):
		c.leave("the variable %s, since it depends on the job's context", name)
		return
	}
	moved := localAddress.ReplaceAllStringFunc(value, func(address string) string { return c.serviceAt(address, name, job) })
	_, wasPlain := c.plain[name]
	if _, wasOfJob := c.ofJob[name]; !wasPlain && !wasOfJob {
		c.take("the variable %s%s", name, map[bool]string{true: ", with the service's name in place of localhost"}[moved != value])
	}
	delete(c.plain, name)
	delete(c.ofJob, name)
	if len(c.services) > 0 {
		c.ofJob[name] = moved
	} else {
		c.plain[name] = value
	}
}

// serviceAt is the address under which the sandbox reaches what a job has at one of its own.
func (c *carried) serviceAt(address, variable string, job ciJob) string {
	_, port, hasPort := strings.Cut(address, ":")
	var only []string
	for name, service := range pairs(&job.Services) {
		var published struct{ Ports []string }
		if c.services[name] == nil || service.Decode(&published) != nil {
			continue
		}
		for _, mapping := range published.Ports {
			if outer, inner, _ := strings.Cut(strings.TrimSuffix(mapping, "/tcp"), ":"); hasPort && outer == port {
				return name + ":" + cmp.Or(inner, outer)
			}
		}
		if only = append(only, name); !hasPort && strings.Contains(strings.ToLower(variable), strings.ToLower(name)) {
			return name
		}
	}
	if len(only) == 1 && !hasPort {
		return only[0]
	}
	return address
}
