package project

import (
	"strings"
	"testing"

	"github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

func TestPath(t *testing.T) {
	t.Parallel()
	for class, paths := range map[policy.Class]string{
		policy.Test: `a_test.go pkg/testdata/README.md tests/util.py test_core.py pkg/core_test.py conftest.py app/tests.py
			src/a.test.ts src/a.spec.jsx src/__tests__/a.js e2e/top.js top.e2e.js scripts/e2e.sh scripts/smoke-test.sh test.js
			spec/cart_spec.rb src/test/java/A.java CartTests.cs Shop.Tests/Cart.cs jest.config.js vitest.e2e.config.mts pytest.ini
			.mocharc.yml a.snap Tests/Cart.swift benches/parse.rs src/parser/tests.rs tests/cases/input.md internal/testutil/git.go`,
		policy.Docs: `README.md readme.rst README README.ko.md pkg/Readme.md tests/README.md CHANGELOG.md LICENSE LICENSE-MIT LICENSE.txt
			AGENTS.md web/CLAUDE.md .cursorrules .claude/skills/a/SKILL.md .github/pull_request_template.md ARCHITECTURE.md notes.md plans/notes.md
			docs/guide.md Docs/안내.MD docs/commands/run.md docs/tests/how.md docs/img/flow.svg pkg/DESIGN.md .changeset/red-cat.md`,
		policy.Companion: `.gitignore web/.gitignore logs/.gitkeep`,
		policy.Source: `main.go latest.go contest.py Contest.java cmd/test.go cmd/e2e.go commands/test.js spec/openapi.yaml api_spec.py
			history.go license.py bin/changelog docs/conf.py docs/build.sh docs/index.html docs/requirements.txt CMakeLists.txt
			SKILL.md skills/a/SKILL.md skills/a/docs/steps.md agents/critic.md prompts/SYSTEM.md system-prompt.md content/news.md
			src/help/intro.md words.txt assets/logo.png go.sum package.json Makefile .gitattributes .github/workflows/ci.yml
			.claude/hooks/stop.js`,
	} {
		for _, file := range strings.Fields(paths) {
			if got := Path(all.Languages, file); got != class {
				t.Errorf("Path(%q) = %s, want %s", file, got, class)
			}
		}
	}
}
