version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    depguard:
      # Each group lists what it may import from verify/internal, from the bottom up. The compiler holds the direction
      # between cmd, report and verify. Tests may import anything.
      rules:
        # These know nothing of the rest.
        leaves:
          list-mode: lax
          files:
            - "**/verify/internal/change/**"
            - "**/verify/internal/claims/*.go"
            - "**/verify/internal/markdown/**"
            - "**/verify/internal/redact/**"
            - "**/verify/internal/yamltree/**"
            - "**/verify/internal/run/testresult/**"
            - "!$test"
          deny:
            - &others
              pkg: github.com/proofmark/proofmark/verify/internal/
              desc: imports follow the arrows in docs/architecture.md
        # The policy is read from a tree.
        policy:
          list-mode: lax
          files: ["**/verify/internal/policy/**", "!$test"]
          allow:
            - &change github.com/proofmark/proofmark/verify/internal/change$
            - &yamltree github.com/proofmark/proofmark/verify/internal/yamltree$
          deny: [*others]
        # The readers turn text into claims.
        claims:
          list-mode: lax
          files: ["**/verify/internal/claims/*/**", "!**/verify/internal/claims/criterion/**", "!$test"]
          allow:
            - &claims github.com/proofmark/proofmark/verify/internal/claims$
            - github.com/proofmark/proofmark/verify/internal/claims/plan$
            - &markdown github.com/proofmark/proofmark/verify/internal/markdown$
            - &shell github.com/proofmark/proofmark/verify/internal/run/shell$
          deny: [*others]
        # A criterion is a command with what it expects.
        criterion:
          list-mode: lax
          files: ["**/verify/internal/claims/criterion/**", "!$test"]
          allow:
            - *claims
            - *markdown
            - *shell
            - &testresult github.com/proofmark/proofmark/verify/internal/run/testresult$
            # Exception: it holds an expectation against the sandbox's Outcome.
            - &sandbox github.com/proofmark/proofmark/verify/internal/run/sandbox$
          deny: [*others]
        # A language does no I/O and knows no other language.
        lang:
          list-mode: lax
          files: ["**/verify/internal/lang/**", "!**/verify/internal/lang/all/**", "!**/verify/internal/lang/syntax/**", "!$test"]
          allow:
            - &lang github.com/proofmark/proofmark/verify/internal/lang$
            - &syntax github.com/proofmark/proofmark/verify/internal/lang/syntax$
            - github.com/proofmark/proofmark/verify/internal/lang/mutate$
            - github.com/proofmark/proofmark/verify/internal/lang/syntax/outline$
            - *testresult
          deny:
            - *others
            - {pkg: os, desc: a language does no I/O}
        # The parser starts a process of its own.
        syntax:
          list-mode: lax
          files: ["**/verify/internal/lang/syntax/**", "!$test"]
          allow: [*lang, *syntax]
          deny: [*others]
        # Only the list imports a language, and only verify imports the list.
        lang-all:
          list-mode: lax
          files: ["**/verify/internal/lang/all/**", "!$test"]
          allow:
            - *lang
            - &languages github.com/proofmark/proofmark/verify/internal/lang/
          deny: [*others]
        # Projects and classes come from a tree, the policy and the languages.
        project:
          list-mode: lax
          files: ["**/verify/internal/project/**", "!$test"]
          allow:
            - *change
            - *lang
            - *markdown
            - &policy github.com/proofmark/proofmark/verify/internal/policy$
            - *shell
          deny: [*others]
        # The look-ups in git come before the rules.
        observe:
          list-mode: lax
          files: ["**/verify/internal/observe/**", "!$test"]
          allow:
            - *change
            - *claims
            - &readers github.com/proofmark/proofmark/verify/internal/claims/
            - *lang
            - *markdown
            - &lookups github.com/proofmark/proofmark/verify/internal/observe/
            - &packform github.com/proofmark/proofmark/verify/internal/pack/packform$
            - *policy
            - &project github.com/proofmark/proofmark/verify/internal/project$
          deny: [*others]
        # A format knows no other format.
        format:
          list-mode: lax
          files: ["**/verify/internal/format/**", "!**/verify/internal/format/all/**", "!$test"]
          allow:
            - *change
            - *claims
            - *readers
            - &format github.com/proofmark/proofmark/verify/internal/format$
            - *lang
            - *markdown
            - *packform
            - *policy
            - *yamltree
            # Exception: gm looks up its own citations.
            - &cited github.com/proofmark/proofmark/verify/internal/observe/cited$
          deny: [*others]
        # Only the list imports a format, and only verify imports the list.
        format-all:
          list-mode: lax
          files: ["**/verify/internal/format/all/**", "!$test"]
          allow:
            - *change
            - *claims
            - *readers
            - *format
            - &formats github.com/proofmark/proofmark/verify/internal/format/
            - *lang
            - *policy
          deny: [*others]
        # The packed form is read by formats and look-ups, so it knows neither.
        packform:
          list-mode: lax
          files: ["**/verify/internal/pack/packform/**", "!$test"]
          allow: [*change, *claims, *markdown]
          deny: [*others]
        # Running a script knows nothing of claims, checks or controls.
        run:
          list-mode: lax
          files: ["**/verify/internal/run/**", "!**/verify/internal/run/testresult/**", "!$test"]
          allow:
            - *change
            - *lang
            - &run-parts github.com/proofmark/proofmark/verify/internal/run/
          deny: [*others]
        # The replay runs the checks.
        replay:
          list-mode: lax
          files: ["**/verify/internal/replay/**", "!$test"]
          allow:
            - *change
            - *claims
            - *readers
            - *lang
            - *policy
            - *project
            - &run github.com/proofmark/proofmark/verify/internal/run$
            - *run-parts
          deny: [*others]
        # The controls follow the replay.
        control:
          list-mode: lax
          files: ["**/verify/internal/control/**", "!$test"]
          allow:
            - *change
            - *claims
            - *readers
            - *lang
            - *markdown
            - &scope github.com/proofmark/proofmark/verify/internal/observe/scope$
            - *policy
            - *project
            - &replay github.com/proofmark/proofmark/verify/internal/replay$
            - github.com/proofmark/proofmark/verify/internal/control/rounds$
            - *run
            - *run-parts
            - *yamltree
          deny: [*others]
        # The rules read the others' results, and run nothing.
        rules:
          list-mode: lax
          files: ["**/verify/internal/rules/**", "!$test"]
          allow:
            - *change
            - *claims
            - &control github.com/proofmark/proofmark/verify/internal/control$
            - *lang
            - &observe github.com/proofmark/proofmark/verify/internal/observe$
            - github.com/proofmark/proofmark/verify/internal/observe/kept$
            - *scope
            - *policy
            - *project
            - *replay
            - *run
            - *shell
            - *testresult
          deny:
            - *others
            - {pkg: os, desc: a rule does no I/O}
        # A waiver names rules.
        waiver:
          list-mode: lax
          files: ["**/verify/internal/waiver/**", "!$test"]
          allow:
            - *policy
            - &rules github.com/proofmark/proofmark/verify/internal/rules$
          deny: [*others]
        # Packing refuses what the static rules would block.
        pack:
          list-mode: lax
          files: ["**/verify/internal/pack/*.go", "!$test"]
          allow: [*change, *claims, *format, *lang, *markdown, *observe, *scope, *packform, *policy, *project, *rules]
          deny: [*others]
        # Package verify reaches languages and formats through their lists.
        verify:
          list-mode: lax
          files: ["**/verify/*.go", "!$test"]
          allow:
            - github.com/proofmark/proofmark/verify/internal/lang/all$
            - github.com/proofmark/proofmark/verify/internal/format/all$
          deny:
            - pkg: github.com/proofmark/proofmark/verify/internal/lang/
              desc: only lang/all names a language
            - pkg: github.com/proofmark/proofmark/verify/internal/format/
              desc: only format/all names a format
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
