package cluster

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestRead(t *testing.T) {
	const node = `{"kind": "Node",` + "\n" + `"metadata": {"name": "m1"}}`
	for text, want := range map[string]string{
		"":                "",
		`{"items": null}`: "",
		`{"items": []}`:   "",
		node:              "Node m1 at 1;",
		"{\"items\": [\r\n" + node + ",\r\n\r\n" + node + "]}":                                "Node m1 at 2;Node m1 at 5;",
		`{"kind": "PodList", "items": [{"metadata": {"namespace": "shop", "name": "cart"}}]}`: "Pod shop/cart at 1;",
		`{"items": [` + node + `, {"kind"`:                                                    "Node m1 at 1;reading Kubernetes objects in JSON, from line 2: unexpected EOF",
		`{"items": [` + node:                                                                  "Node m1 at 1;reading Kubernetes objects in JSON, from line 2: unexpected EOF",
		`{"items": 3}`:                                                                        "reading Kubernetes objects in JSON, from line 1: items is no list",
		`[]`:                                                                                  "reading Kubernetes objects in JSON, from line 1: it does not begin with {",
	} {
		var got strings.Builder
		if err := Read(iotest.HalfReader(strings.NewReader(text)), func(o Object) { fmt.Fprintf(&got, "%s at %d;", o, o.Line) }); err != nil {
			got.WriteString(err.Error())
		}
		if got.String() != want {
			t.Errorf("%q gives %q, want %q", text, &got, want)
		}
	}
}

func TestOnlyOneObjectIsHeldAtATime(t *testing.T) {
	list := func(items, size int) io.Reader {
		item := `{"data": "` + strings.Repeat("x", size) + `"},`
		return strings.NewReader(`{"items": [` + strings.Repeat(item, items) + `{}]}`)
	}
	n := 0
	if err := Read(list(12, 1<<20), func(Object) { n++ }); err != nil || n != 13 {
		t.Errorf("a list larger than the limit gave %d objects and %v", n, err)
	}
	if err := Read(list(1, maxObjectBytes+1<<20), func(Object) {}); err == nil || !strings.Contains(err.Error(), "past the limit") {
		t.Errorf("an object past the limit gave %v", err)
	}
}
