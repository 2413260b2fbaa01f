version: 2
project_name: proofmark

builds:
  - main: ./cmd/proofmark
    # The parsers are written in C. Zig compiles for Linux, statically, and for Windows. Only a Mac has the frameworks
    # that a program for macOS is linked to.
    env:
      - CGO_ENABLED=1
      - >-
        CC={{ if eq .Os "darwin" }}clang{{ else }}python-zig cc -target
        {{ if eq .Arch "amd64" }}x86_64{{ else }}aarch64{{ end }}-{{ if eq .Os "linux" }}linux-musl{{ else }}windows-gnu{{ end }}{{ end }}
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, "-tags=netgo,osusergo"]
    ldflags:
      - -s -w -X {{ .ModulePath }}/cmd/proofmark/internal/cli.releaseVersion={{ .Tag }}
      # Outside the release workflow there is no repository to name, and init asks for one.
      - >-
        {{ with index .Env "GITHUB_REPOSITORY" }}-X {{ $.ModulePath }}/cmd/proofmark/internal/cli.releaseAction={{ . }}@{{ $.FullCommit }}{{ end }}
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]

checksum:
  name_template: checksums.txt

# Release commits are on no branch, so git cannot find the previous tag from this one.
changelog:
  disable: true

release:
  prerelease: auto
