package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify"
)

// These are the parts of SARIF 2.1.0 that code scanning shows.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
		Properties  struct {
			Verdict verify.Verdict `json:"verdict"`
		} `json:"properties"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifRule struct {
		ID    string    `json:"id"`
		Short sarifText `json:"shortDescription"`
		Full  sarifText `json:"fullDescription"`
		Help  sarifText `json:"help"`
	}
	sarifInvocation struct {
		Successful bool        `json:"executionSuccessful"`
		Causes     []sarifNote `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNote struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		RuleID    string `json:"ruleId"`
		RuleIndex int    `json:"ruleIndex"`
		sarifNote
		Locations    []sarifLocation `json:"locations"`
		Fingerprints struct {
			Finding string `json:"proofmarkFinding/v1"`
		} `json:"partialFingerprints"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
)

var sarifLevels = map[verify.Level]string{verify.Block: "error", verify.Warn: "warning", verify.Note: "note"}

// SARIF writes the findings for code scanning and editors. What kept Proofmark from verifying marks the run as unsuccessful.
func SARIF(w io.Writer, r verify.Result) error {
	run := sarifRun{Results: []sarifResult{}, Invocations: []sarifInvocation{{Successful: len(r.Causes) == 0}}}
	run.Tool.Driver.Name, run.Properties.Verdict = "Proofmark", r.Verdict
	rules := verify.Rules()
	for _, rule := range rules {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{rule.ID, sarifText{rule.Summary}, sarifText{rule.Why}, sarifText{rule.Finds + " " + rule.Remedy}})
	}
	for _, cause := range r.Causes {
		run.Invocations[0].Causes = append(run.Invocations[0].Causes, sarifNote{"error", sarifMessage(cause)})
	}
	for _, f := range r.Findings {
		result := sarifResult{RuleID: f.Rule, sarifNote: sarifNote{sarifLevels[f.Level], sarifMessage(f.Message + ". " + f.Remedy)}, Locations: make([]sarifLocation, 1)}
		result.RuleIndex = slices.IndexFunc(rules, func(rule verify.Rule) bool { return rule.ID == f.Rule })
		result.Fingerprints.Finding = fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q", []string{f.Rule, f.Path, f.Task, f.Message})))
		// Code scanning refuses a result with no place, so one about the whole change is at the repository's top.
		at := &result.Locations[0].Physical
		at.Artifact.URI, at.Region.StartLine = (&url.URL{Path: cmp.Or(f.Path, ".")}).String(), max(f.Line, 1)
		run.Results = append(run.Results, result)
	}
	return writeJSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// sarifEscapes keep a text from being read as a link or a placeholder.
var sarifEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifMessage(text string) sarifText { return sarifText{sarifEscapes.Replace(Plain(text))} }
