package plugin

import (
	"slices"
	"testing"
)

func TestAllSecretsReadsTheEnvironmentByDefault(t *testing.T) {
	t.Setenv("AWS_SECRET_ACCESS_KEY", "bucket-key")
	got := Options{GitHub: GitHub{Token: func() string { return "github-token" }}}.AllSecrets()
	if !slices.Contains(got, "bucket-key") || !slices.Contains(got, "github-token") {
		t.Errorf("got %q", got)
	}
}
