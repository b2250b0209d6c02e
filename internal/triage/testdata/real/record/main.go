// Record reruns the cases that it is given and rewrites their output and exit
// status. ../README.md gives the format.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/txtar"
)

// workspace is where a hosted Actions runner would have checked the project out.
const workspace = "/home/runner/work/shop/shop"

func main() {
	var r recorder
	flag.StringVar(&r.nodeModules, "node-modules", "", "`directory` that becomes node_modules in a project with a package.json")
	flag.Func("rewrite", "replace `OLD=NEW` in the output, such as the place where a tool is installed", func(s string) error {
		from, to, ok := strings.Cut(s, "=")
		if !ok {
			return errors.New("want OLD=NEW")
		}
		r.rewrites = append(r.rewrites, from, to)
		return nil
	})
	flag.Parse()
	log.SetFlags(0)
	status := 0
	for _, path := range flag.Args() {
		if err := r.record(context.Background(), path); err != nil {
			log.Printf("%s: %v", path, err)
			status = 1
		}
	}
	os.Exit(status)
}

type recorder struct {
	nodeModules string
	rewrites    []string // pairs of old and new text
}

func (r recorder) record(ctx context.Context, path string) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	c, err := txtar.ParseFile(path)
	if err != nil {
		return err
	}
	c.Files = slices.DeleteFunc(c.Files, func(f txtar.File) bool { return f.Name == "output" })

	scratch, err := os.MkdirTemp("", "record")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	dir := filepath.Join(scratch, "shop")
	if err := r.prepare(ctx, dir, c); err != nil {
		return fmt.Errorf("preparing the project: %w", err)
	}

	cmd := shell(ctx, dir, strings.Join(values(c, "command"), "\n"))
	rewrites := append([]string{dir, workspace, scratch, filepath.Dir(workspace)}, r.rewrites...)
	for _, fault := range values(c, "server") {
		s, err := serve(fault)
		if err != nil {
			return err
		}
		defer s.Close()
		cmd.Env = append(cmd.Env, "SERVER="+s.url())
		rewrites = append(rewrites, s.rewrites()...)
	}
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || ctx.Err() != nil {
		return fmt.Errorf("running the command: %w", err)
	}
	output := strings.NewReplacer(rewrites...).Replace(string(out))

	lines := slices.DeleteFunc(slices.Collect(strings.Lines(string(c.Comment))), func(line string) bool {
		return strings.HasPrefix(line, "exit: ")
	})
	c.Comment = fmt.Appendf(nil, "%sexit: %d\n", strings.Join(lines, ""), cmd.ProcessState.ExitCode())
	c.Files = append(c.Files, txtar.File{Name: "output", Data: []byte(output)})
	if err := os.WriteFile(path, txtar.Format(c), 0o644); err != nil {
		return err
	}
	for _, text := range slices.Concat(values(c, "cause"), values(c, "tests")) {
		if !strings.Contains(output, text) {
			return fmt.Errorf("the output lacks %q", text)
		}
	}
	return nil
}

// prepare writes the case's project to dir and runs its setup.
func (r recorder) prepare(ctx context.Context, dir string, c *txtar.Archive) error {
	files, err := txtar.FS(c)
	if err != nil {
		return err
	}
	if err := os.CopyFS(dir, files); err != nil {
		return err
	}
	setup := shell(ctx, dir, strings.Join(values(c, "setup"), "\n"))
	if out, err := setup.CombinedOutput(); err != nil {
		return fmt.Errorf("setup: %w\n%s", err, out)
	}
	if r.nodeModules == "" || !slices.ContainsFunc(c.Files, func(f txtar.File) bool { return f.Name == "package.json" }) {
		return nil
	}
	// Hard links, since Node resolves a symbolic one and would print its target.
	if out, err := exec.CommandContext(ctx, "cp", "-al", r.nodeModules, filepath.Join(dir, "node_modules")).CombinedOutput(); err != nil {
		return fmt.Errorf("linking node_modules: %w\n%s", err, out)
	}
	return nil
}

// shell runs script as a step of a workflow is run.
func shell(ctx context.Context, dir, script string) *exec.Cmd {
	// The last line keeps bash from replacing itself with the command, so that it reports a crash.
	cmd := exec.CommandContext(ctx, "bash", "-eo", "pipefail", "-c", script+"\nexit")
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "CI=true", "npm_config_update_notifier=false",
		"PATH="+filepath.Join(dir, "node_modules", ".bin")+":"+os.Getenv("PATH"))
	return cmd
}

// values returns what follows "key: " on each line of the case's comment.
func values(c *txtar.Archive, key string) []string {
	var found []string
	for line := range strings.Lines(string(c.Comment)) {
		if value, ok := strings.CutPrefix(line, key+": "); ok {
			found = append(found, strings.TrimSpace(value))
		}
	}
	return found
}
