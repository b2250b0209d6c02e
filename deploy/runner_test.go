package deploy_test

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

// An action is action.yml.
type action struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct{ Steps []step }
}

type step struct {
	ID, If, Run, Uses string
	Env               map[string]string
}

// A runner stands in for GitHub's. It runs action.yml's scripts, and only notes the actions that it uses.
type runner struct {
	*testing.T
	env     []string          // the job's
	context map[string]string // by expression, such as inputs.pull
	used    []string
	log     string
}

func newRunner(t *testing.T, path string, env ...string) *runner {
	for _, program := range []string{"bash", "git", "curl"} {
		if _, err := exec.LookPath(program); err != nil || runtime.GOOS == "windows" {
			t.Skipf("this needs a Unix with %s", program)
		}
	}
	return &runner{T: t, context: map[string]string{}, env: append([]string{
		"GITHUB_ACTION_PATH=" + path, "RUNNER_TEMP=" + t.TempDir(),
		"RUNNER_OS=" + map[string]string{"linux": "Linux", "darwin": "macOS"}[runtime.GOOS],
		"RUNNER_ARCH=" + map[string]string{"amd64": "X64", "arm64": "ARM64"}[runtime.GOARCH],
	}, env...)}
}

var (
	expression = regexp.MustCompile(`\$\{\{ [\w.-]+ \}\}`)
	condition  = regexp.MustCompile(`^([\w.-]+) != '(\w*)'$`)
)

func (r *runner) expand(text string) string {
	return expression.ReplaceAllStringFunc(text, func(e string) string { return r.context[strings.Trim(e, "${} ")] })
}

func (r *runner) holds(conditions string) bool {
	for text := range strings.SplitSeq(conditions, " && ") {
		if match := condition.FindStringSubmatch(text); match == nil && text != "" {
			r.Fatalf("this runner does not know the condition %q", text)
		} else if match != nil && r.context[match[1]] == match[2] {
			return false
		}
	}
	return true
}

// run goes through the steps until one fails, and returns the action's outputs.
func (r *runner) run(inputs map[string]string) (outputs map[string]string, err error) {
	a := decode[action](r.T, "../action.yml")
	for name, input := range a.Inputs {
		r.context["inputs."+name] = cmp.Or(inputs[name], r.expand(input.Default))
	}
	for _, s := range a.Runs.Steps {
		switch {
		case strings.Contains(s.Run, "${{"):
			r.Fatalf("an expression is spliced into a script:\n%s", s.Run)
		case !r.holds(s.If):
		case s.Uses != "":
			name, _, _ := strings.Cut(s.Uses, "@")
			r.used = append(r.used, name)
		default:
			if err := r.script(s); err != nil {
				return nil, err
			}
		}
	}
	outputs = map[string]string{}
	for name, output := range a.Outputs {
		outputs[name] = r.expand(output.Value)
	}
	return outputs, nil
}

// only runs one step, which must succeed.
func (r *runner) only(id string) {
	r.Helper()
	err := errors.New("there is no such step")
	for _, s := range decode[action](r.T, "../action.yml").Runs.Steps {
		if s.ID == id {
			err = r.script(s)
		}
	}
	if err != nil {
		r.Fatalf("step %s: %v\n%s", id, err, r.log)
	}
}

func (r *runner) script(s step) error {
	outputs := filepath.Join(r.TempDir(), "outputs")
	write(r.T, outputs, "")
	cmd := exec.CommandContext(r.Context(), "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", s.Run)
	cmd.Dir, cmd.Env = r.TempDir(), append(append(os.Environ(), r.env...), "GITHUB_OUTPUT="+outputs)
	for name, value := range s.Env {
		cmd.Env = append(cmd.Env, name+"="+r.expand(value))
	}
	log, err := cmd.CombinedOutput()
	r.log += string(log)
	for line := range strings.Lines(read(r.T, outputs)) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		r.context["steps."+s.ID+".outputs."+name] = value
	}
	return err
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
}
