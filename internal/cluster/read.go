package cluster

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

// maxObjectBytes is well above the 1.5 MB that etcd stores, even when indented.
const maxObjectBytes = 8 << 20

var errTooLarge = errors.New("an object is past the limit of 8 MB")

// Read streams a list of objects, or one object, in JSON. It holds one at a time.
// A gather step that could not reach the cluster leaves an empty file, which is no error.
func Read(r io.Reader, visit func(Object)) error {
	d := newDecoder(r)
	first, err := d.Token()
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case err == nil && first != json.Delim('{'):
		err = errors.New("it does not begin with {")
	case err == nil:
		err = d.readTop(visit)
	}
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return fmt.Errorf("reading Kubernetes objects in JSON, from line %d: %w", d.line, err)
	}
	return nil
}

// A decoder knows the line that it has come to.
type decoder struct {
	*json.Decoder
	source  io.Reader
	pending bytes.Buffer // read from source, and not yet counted
	counted int64
	line    int
}

func newDecoder(r io.Reader) *decoder {
	d := &decoder{source: r, line: 1}
	d.Decoder = json.NewDecoder(d)
	return d
}

func (d *decoder) Read(p []byte) (int, error) {
	if d.pending.Len() > maxObjectBytes {
		return 0, errTooLarge
	}
	n, err := d.source.Read(p[:min(len(p), 64<<10)])
	d.pending.Write(p[:n])
	return n, err
}

// readTop reads the members of the outermost object.
func (d *decoder) readTop(visit func(Object)) error {
	members, isList := map[string]json.RawMessage{}, false
	for d.More() {
		key, err := d.Token()
		if err != nil {
			return err
		}
		var value json.RawMessage
		if name := fmt.Sprint(key); name == "items" {
			isList, err = true, d.readItems(strings.TrimSuffix(gjson.ParseBytes(members["kind"]).Str, "List"), visit)
		} else if err = d.Decode(&value); err == nil {
			members[name] = value
		}
		if err != nil {
			return err
		}
	}
	if _, err := d.Token(); err != nil || isList {
		return err
	}
	whole, err := json.Marshal(members)
	visit(newObject(whole, "", 1))
	return err
}

func (d *decoder) readItems(kind string, visit func(Object)) error {
	if start, err := d.Token(); err != nil || start == nil {
		return err
	} else if start != json.Delim('[') {
		return errors.New("items is no list")
	}
	for d.More() {
		var item json.RawMessage
		if err := d.Decode(&item); err != nil {
			return err
		}
		newline := []byte("\n")
		d.line += bytes.Count(d.pending.Next(int(d.InputOffset()-d.counted)), newline)
		d.counted = d.InputOffset()
		visit(newObject(item, kind, d.line-bytes.Count(item, newline)))
	}
	_, err := d.Token()
	return err
}

func newObject(text []byte, kind string, line int) Object {
	o := gjson.ParseBytes(text)
	metadata := o.Get("metadata")
	return Object{Kind: cmp.Or(o.Get("kind").Str, kind), Namespace: metadata.Get("namespace").Str, Name: metadata.Get("name").Str, Line: line, json: o}
}
