version: 2
project_name: proofmark

builds:
  - main: ./cmd/proofmark
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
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
