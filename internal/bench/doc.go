// Package bench measures what Proofmark costs, each time beside the work that it is compared with.
// docs/measurements.md has the command, the method and the figures.
package bench
