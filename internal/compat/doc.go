// Package compat holds the tests that keep the two compatibility promises of
// docs/security.md. Each directory of testdata is what one release offered and
// stored, written by TestRecord with that release's code. CONTRIBUTING.md says
// how to add one.
package compat
