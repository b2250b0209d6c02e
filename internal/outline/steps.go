package outline

import (
	"slices"

	"github.com/citriage/ci-triage/internal/scan"
)

// maxLinesAfterError is how soon a step must end after an error marker to count
// as failed. Steps that go on to pass print such markers too.
const maxLinesAfterError = 10

// A Reader folds the blocks of one log into an Outline.
type Reader struct {
	markers *Markers
	oneStep bool
	window  scan.Window
	last    int    // the index of the last line read
	foreign []bool // the step formats whose first line the log lacks

	step     openStep
	tests    *streams
	doubtful *Step // the last step that printed an error marker and went on
	epilogue int   // the index at which it began, or 0
	outline  Outline
}

// An openStep is the stretch of log since the last step marker.
type openStep struct {
	from      int
	script    Span   // the lines between its start and its script_end, if it has one
	start     int    // the pattern that began it
	startLine []byte // the line that did, or empty
	format    int
	inScript  bool // no script_end has been seen since the start
	lastError int
	faults    []scan.Line // the first crashes and failed exits
}

// NewReader begins a log. With oneStep, the log is known to be the output of a
// single failed step, and step markers in it mean nothing.
func (m *Markers) NewReader(oneStep bool) *Reader {
	r := &Reader{markers: m, oneStep: oneStep, foreign: slices.Clone(m.needsFirstLine), step: openStep{from: 1}}
	r.tests = newStreams(m, &r.window)
	return r
}

// Read takes the log's next block.
func (r *Reader) Read(b *scan.Block) {
	r.window.Add(b)
	for i := range b.Hits {
		h := &b.Hits[i]
		if h.Pattern >= len(r.markers.byPattern) {
			continue
		}
		for _, m := range r.markers.byPattern[h.Pattern] {
			switch {
			case m.role >= testBegin:
				r.tests.mark(m, h)
			case m.role == stepFault:
				if len(r.step.faults) < maxEarlier && h.Index >= r.step.from {
					r.step.faults = append(r.step.faults, h.Line())
				}
			case m.role == stepFirstLine:
				r.foreign[m.format] = r.foreign[m.format] && h.Index > 1
			case !r.oneStep && !r.foreign[m.format] && r.epilogue == 0 && h.Index >= r.step.from:
				r.mark(m, h)
			}
		}
	}
	r.last = b.Last
	r.tests.expire(b.Last)
}

func (r *Reader) mark(m marker, h *scan.Hit) {
	switch m.role {
	case stepStart:
		r.endUnmarked(h.Index - 1)
		r.begin(h.Index + 1)
		r.step.start, r.step.format, r.step.inScript = h.Pattern, m.format, true
		r.step.startLine = append(r.step.startLine, h.Text...)
	case stepScriptEnd:
		if r.step.inScript && r.step.format == m.format {
			r.step.script = Span{From: max(r.step.from, h.Index-maxScriptLines), To: h.Index - 1}
			r.step.from, r.step.inScript, r.step.faults = h.Index+1, false, nil
			r.tests.reset(h.Index + 1)
		}
	case stepPassed:
		r.begin(h.Index + 1)
	case stepFailed:
		r.fail(r.markers.capture("name", h.Pattern, h.Text), h.Index)
		r.begin(h.Index + 1)
	case stepError:
		r.step.lastError = h.Index
	case stepEpilogue:
		r.tests.stopIfAny()
		if len(r.outline.Steps) > 0 {
			r.epilogue = h.Index
		}
	}
}

// begin forgets the open step, and opens another at an index.
func (r *Reader) begin(from int) {
	r.step = openStep{from: from, startLine: r.step.startLine[:0]}
	r.tests.reset(from)
}

// endUnmarked ends a step that no marker calls passed or failed.
func (r *Reader) endUnmarked(to int) {
	switch {
	case r.step.lastError == 0:
	case to-r.step.lastError <= maxLinesAfterError:
		r.fail("", to)
	case len(r.outline.Steps) == 0:
		step := r.cut("", to)
		step.Marked = true
		r.doubtful = &step
	}
}

func (r *Reader) fail(name string, to int) {
	if len(r.outline.Steps) == maxSteps {
		r.outline.Overflow = true
		return
	}
	step := r.cut(name, to)
	step.Marked = true
	r.outline.Steps = append(r.outline.Steps, step)
}

// cut copies the open step out of the window.
func (r *Reader) cut(name string, to int) Step {
	step := Step{Name: name, From: r.step.from, To: to}
	step.Output, step.Script = r.end(step.From, to), r.end(r.step.script.From, r.step.script.To)
	switch {
	case len(r.step.startLine) > 0 && name == "":
		step.Name = r.markers.capture("name", r.step.start, r.step.startLine)
	case len(r.step.startLine) == 0 && name != "":
		step.startAtPrompt()
	}
	var overflow bool
	step.Account, overflow = r.tests.finish(step.From, to)
	for _, fault := range r.step.faults {
		if fault.Index >= step.From && len(step.Output) > 0 && fault.Index < step.Output[0].Index {
			step.Earlier = append(step.Earlier, fault)
		}
	}
	r.outline.Overflow = r.outline.Overflow || overflow
	return step
}

// startAtPrompt trims a step that is named for its command, and had no start
// marker, to where a shell prompt shows that command.
func (s *Step) startAtPrompt() {
	prompt := "$ " + s.Name
	for i, l := range slices.Backward(s.Output) {
		if _, body := scan.SplitPrefix(l.Text); body == prompt {
			s.From, s.Output = l.Index+1, s.Output[i+1:]
			return
		}
	}
}

// end returns the end of a stretch of the log.
func (r *Reader) end(from, to int) []scan.Line {
	return lastBytes(r.window.Lines(max(from, to-maxStepLines+1), to), maxStepBytes)
}

// Finish ends the log.
func (r *Reader) Finish() Outline {
	o := &r.outline
	if r.epilogue > 0 {
		o.Epilogue = r.end(r.epilogue, r.last)
		return *o
	}
	r.endUnmarked(r.last)
	if len(o.Steps) == 0 && r.doubtful != nil {
		o.Steps = append(o.Steps, *r.doubtful)
	}
	marked := len(o.Steps) > 0
	if !marked && r.step.from > 1 {
		o.End = r.end(1, r.last)
	}
	if !marked || r.tests.any() {
		o.Steps = append(o.Steps, r.cut("", r.last))
	}
	return *o
}
