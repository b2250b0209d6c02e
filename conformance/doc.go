// Package conformance runs the ci-triage binary against Prow's own code: its
// hook, plugins, reporters and uploader. GitHub, the bucket, Pub/Sub and the
// cluster are fakes on the loopback interface.
//
// It is a module of its own because it imports most of Prow, which needs an
// experiment that the product does not. The tests build the binary themselves,
// which Go's cache of results cannot see, so turn that off:
//
//	GOEXPERIMENT=jsonv2 go test -count=1 ./...
package conformance
