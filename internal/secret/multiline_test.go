package secret

import (
	"regexp"
	"strings"
	"testing"
)

func TestMultilineHidesWhatANeighbourGivesAway(t *testing.T) {
	const begin, end = "-----BEGIN EC PRIVATE" + " KEY-----\n", "\n-----END EC PRIVATE KEY-----"
	marked := regexp.MustCompile(`«(.*)»`)
	for _, text := range []string{
		"- name: DB_PASSWORD\n  value: «postgres»\n- name: MODE\n  value: fast\ncannot reach postgres",
		"+   \"name\": \"API_TOKEN\",\n+   \"value\": \"«two words»\",",
		"- name: APP_CREDENTIALS\n  value: /etc/app/account.json",
		"- name: API_TOKEN\n  valueFrom:\n    secretKeyRef: {name: api}",
		"- name: USE_TOKEN\n  value: \"true\"",
		"machine git.example\n  login ci\n  password «hunter2»\nerror: password rejected",
		begin + "«Zm9vYg==»" + end,
		"db | " + (filler + filler)[:64] + "\ndb | «Zm9v»\ndb | «=aBcD»" + end,
		"the key is not valid\nit has no line" + end,
	} {
		lines := strings.Split(marked.ReplaceAllString(text, "$1"), "\n")
		var m Multiline
		m.Read(len(lines), func(i int) string { return lines[i] })
		for i, want := range strings.Split(marked.ReplaceAllString(text, Masked), "\n") {
			if got := m.Mask(lines[i]); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func BenchmarkMultilineReadsCleanLines(b *testing.B) {
	const line, lines = "I0102 15:04:05.000000 controller.go:118] synced deployment apps/frontend in 12ms", 1000
	b.SetBytes(int64(len(line) * lines))
	for b.Loop() {
		new(Multiline).Read(lines, func(int) string { return line })
	}
}
