package reconcile

import (
	"testing"

	"github.com/citriage/ci-triage/internal/command"
)

func TestEachCommandHasItsHandler(t *testing.T) {
	for _, entry := range command.Catalog {
		// Help is answered without a look at the pull request.
		if _, handled := commandHandlers[entry.Verb]; handled == (entry.Verb == command.Help) {
			t.Errorf("%q: has a handler: %t", entry.Verb, handled)
		}
	}
}
