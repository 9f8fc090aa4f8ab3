package guard_test

import (
	"iter"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/guard"
)

// disk is a project at /p, tieout's state at /state, and scripts in /tmp.
type disk map[string]string

func newDisk(t testing.TB) disk {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("its paths are those of a POSIX shell")
	}
	d := disk{
		"/tmp/tidy.sh":   "cd \"$(dirname \"$0\")/../p\" || exit 1\nrm \"$1\"\n",
		"/tmp/outer.sh":  "#!/bin/bash\r\nsource /tmp/lib.sh\r\ntidy .env\r\n",
		"/tmp/lib.sh":    "tidy() { rm -f \"$@\"; }\n",
		"/tmp/self.sh":   "sh /tmp/self.sh\n",
		"/tmp/edit.py":   "#!/usr/bin/env python3\nimport docx\nd = docx.Document('/p/report.docx')\nd.save('/p/report.docx')\n",
		"/tmp/read.py":   "# d.save('/p/report.docx')\nopen('/p/.env').read()\n",
		"/tmp/other.py":  "os.chdir(tmp)\nopen('.env', 'w')\n",
		"/tmp/decide.py": "subprocess.run([\n  'tieout', '-C', folder,\n  'approve', release])\n",
	}
	for name := range strings.FieldsSeq("/p/.env /p/report.docx /p/notes.md /p/.git/config /p/data/a /p/data/b /p/keys/site.pem /p/1.txt /p/2.txt /p/3.txt /p/4.txt /p/5.txt /state/state.db") {
		d[name] = ""
	}
	d["/p/Q3 deck.pptx"] = ""
	return d
}

func (d disk) Look(path string) guard.File {
	_, exists := d[path]
	f := guard.File{Path: path, Name: path, Exists: exists}
	for name := range d {
		if strings.HasPrefix(name, strings.TrimSuffix(path, "/")+"/") {
			f.Exists, f.IsFolder = true, true
		}
	}
	switch name, inside := strings.CutPrefix(path+"/", "/p/"); {
	case strings.HasPrefix(path, "/state"):
		f.Class = guard.State
	case !inside:
	case name != "" && guard.DefaultRules().Protection().Covers(strings.TrimSuffix(name, "/")):
		f.Class = guard.Protected
	case strings.HasSuffix(path, ".docx") || strings.HasSuffix(path, ".pptx"):
		f.Class = guard.Managed
	default:
		f.Class, f.Precious = guard.Ordinary, true
	}
	return f
}

func (disk) Resolve(path string) string { return path }

func (d disk) Under(folder string) iter.Seq[guard.File] {
	return func(yield func(guard.File) bool) {
		for _, name := range slices.Sorted(maps.Keys(d)) {
			if strings.HasPrefix(name, "/p/") && strings.HasPrefix(name, strings.TrimSuffix(folder, "/")+"/") && !yield(d.Look(name)) {
				return
			}
		}
	}
}

func (d disk) Glob(pattern string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(d)), func(name string) bool {
		matches, _ := filepath.Match(pattern, name)
		return !matches
	})
}

func (d disk) Script(path string) (string, bool) {
	text, ok := d[path]
	return text, ok
}

func (disk) Variable(name string) (string, bool) {
	value, ok := map[string]string{"HOME": "/p", "TIEOUT_HOME": "/state"}[name]
	return value, ok
}

var commands = map[string][]string{
	"block": {
		"rm .env", "/bin/rm -f -- .env", `\rm .e"nv"`, "rm ~/.env", "rm {notes.md,.env}", "rm .e*", "rm *.pptx", `rm Q3\ deck.pptx`, "rm -r keys", "rm -rf /",
		"echo x > .env", "echo x >> .env", "{ echo x; } > .env", "echo x &> .env", "echo x | tee -a .env", ": > report.docx", "echo x > .git/hooks/pre-push",
		"cp /tmp/x report.docx", "cp /tmp/report.docx .", "cp -t /p /tmp/.env", "mv notes.md .env", "ln -sf /tmp/x .env", "mv keys /tmp",
		"sed -i s/a/b/ .env", "perl -pi -e s/a/b/ .env", "truncate -s 0 .env", "dd if=/dev/zero of=report.docx", "curl -o .env x", "zip report.docx word/document.xml",
		"cd keys && mv ../.env .", "cd /tmp; cd /p/data; rm ../.env", "cd /tmp; cd -; rm .env", "pushd /tmp; popd; rm .env", "(cd /tmp); rm .env", "cd keys || exit; rm site.pem",
		"f=.env; rm $f", `export D=/p; cd /tmp; rm "${D}/.env"`, `rm "$(pwd)/.env"`, "for f in notes.md .env; do rm $f; done", "echo $(rm .env)", "cat <(rm .env)",
		"sudo -u me rm .env", "env -C keys A=b rm site.pem", "timeout 5 nice rm .env", "time rm .env", `bash -lc "rm .env"`, `eval "rm .env"`, "echo 'rm .env' | sh", "sh <<E\nrm .env\nE",
		"sh /tmp/tidy.sh .env", "/tmp/outer.sh", "cat > /tmp/new.sh <<E\nrm .env\nE\nsh /tmp/new.sh", "rm .env\nfi (",
		"find . -name '*.docx' -delete", `find . -name .env -exec rm {} \;`, "find . -name '*.pem' | xargs rm", "echo .env | xargs -I F mv F /tmp", "git rm report.docx", "git -C keys mv site.pem x",
		"ls *.docx | xargs rm", "rm $(ls -1 *.docx)", "rsync -a --delete /tmp/ ./",
		"python3 /tmp/edit.py", "/tmp/edit.py", "uv run /tmp/edit.py", `python3.12 -c "open('.env', 'w')"`, "python - <<E\nos.remove('.env')\nE", `node -e "fs.writeFileSync('.env', '')"`,
		`pwsh -Command "Remove-Item -Force .env"`, `python -c "os.system('rm .env')"`, "python /tmp/decide.py",
		"tieout approve r-1", "tieout --env=TIEOUT_HOME=x approve r-1", "tieout -C /p --json reject r-1", "/opt/tieout.exe owner init", "tieout something-new --yes", "tieout rules unprotect .env", "yes | tieout restore r-1",
		"t=tieout; $t approve r-1", "$(which tieout) approve r-1", "script -qc 'tieout approve r-1' /dev/null", "[ -f x ] && tieout approve r-1", "tieout hook claude", "tieout serve",
		"hermes -p work tieout approve r-1", "hermes syw accept R1", "hermes syw --project /p accept R1", "hermes syw link R1 t", "tieout board import r.xml", "hermes plugins disable tieout", "sqlite3 $TIEOUT_HOME/state.db", "cat < /state/state.db", "rm -r /state",
	},
	"ask": {"rm -r data", "rm *.txt", "for f in *.txt; do rm $f; done", "find . -name '*.txt' -delete", "git clean -fd"},
	"": {
		"cat .env", "rm notes.md", "rm 1.txt 2.txt", "rm data", "rm '*.pptx'", "cd /tmp && rm .env", `cd "$UNSET" && rm .env`, "rm $UNSET/.env", "cp .env /tmp/", "cp -n x .env",
		"mv report.docx data/", "mv data old", "echo x > new.key", "echo 'rm .env'", "cat <<E\nrm .env\nE", "# rm .env", "f() { rm .env; }", "sed s/a/b/ .env", "perl -Ilib x.pl .env",
		"[ -f .env ] || cp x .env", "if [ -f .env ]; then exit; fi; cp x .env", "bash -n /tmp/outer.sh", "python /tmp/read.py", "python /tmp/other.py", "python -m pytest /tmp/edit.py",
		"find . -name .env -mtime +9 -delete", "find . -type f -exec cat {} +", "git rm --cached .env", "git clean -n", "git commit -m 'rm .env'", "echo x > .git/refs/heads/api.key",
		"ls keys | xargs rm -r", "ls *.docx; echo x | xargs rm", "rsync -a /tmp/ ./", "rsync -a --delete ./ /tmp/", "rsync -a --delete --exclude '*' /tmp/ ./",
		"tieout prepare", "tieout approve --help", "tieout owner show", "tieout held", "command -v tieout", "ls /state", "ls 2>&1",
	},
}

func TestCommands(t *testing.T) {
	d := newDisk(t)
	for want, all := range commands {
		for _, command := range all {
			v, got := guard.JudgeShell(d, "/p", command), ""
			if v.Block != "" {
				got = "block"
			} else if v.Ask != "" {
				got = "ask"
			}
			if got != want || v.Unread != "" {
				t.Errorf("%q: got %+v, want %q", command, v, want)
			}
		}
	}
}

func TestWhatGitDoesIsNoted(t *testing.T) {
	for command, want := range map[string]guard.GitUse{
		"make":                                       {},
		"git push -u origin main":                    {Runs: true},
		"git checkout other -- report.docx":          {Runs: true, StagesOther: true},
		"git add -A && git rebase --continue":        {Runs: true, MovesTree: true},
		"git merge x; ./edit; git add -A":            {Runs: true, MovesTree: true, StagesOther: true},
		"git merge x; git checkout y -- report.docx": {Runs: true, MovesTree: true, StagesOther: true},
		"git stash && make test":                     {Runs: true, MovesTree: true},
		"git commit -am x && git pull --rebase":      {Runs: true, MovesTree: true},
		"./edit && git commit -am x && git rebase x": {Runs: true},
	} {
		if got := guard.JudgeShell(newDisk(t), "/p", command).Git; got != want {
			t.Errorf("%q: got %+v, want %+v", command, got, want)
		}
	}
}

// Each would run for hours, or fill the memory, if it were followed to its end.
func TestHostileCommandsReachALimitAndSaySo(t *testing.T) {
	for _, command := range []string{
		strings.Repeat("a", guard.MaxScript+1),
		"sh /tmp/self.sh",
		"f() { f; f; f; f; }; f",
		"a=xx; " + strings.Repeat("a=$a$a; ", 100),
		strings.Repeat("for i in 1 2 3 4 5 6 7 8 9; do ", 20) + "x" + strings.Repeat("; done", 20),
		"echo " + strings.Repeat("{a,b}", 10_000),
		strings.Repeat("( ", 30_000) + "x" + strings.Repeat(" )", 30_000),
		strings.Repeat("{ ", 10_000) + "x" + strings.Repeat("; }", 10_000),
		strings.Repeat("echo $(", 10_000) + strings.Repeat(")", 10_000),
		strings.Repeat("sudo ", 30_000) + "x",
		strings.Repeat("x | ", 30_000) + "x",
		"find . " + strings.Repeat("-exec x ';' ", 15_000),
	} {
		t.Run(command[:min(len(command), 12)], func(t *testing.T) {
			if v := guard.JudgeShell(newDisk(t), "/p", command); v.Unread == "" {
				t.Errorf("got %+v", v)
			}
		})
	}
}

func FuzzJudge(f *testing.F) {
	for _, all := range commands {
		for _, command := range all {
			f.Add(command)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		d := newDisk(t)
		for _, v := range []guard.Verdict{guard.JudgeShell(d, "/p", text), guard.JudgeCode(d, "/p", text)} {
			if v.Block != "" && v.Ask != "" {
				t.Errorf("got %+v", v)
			}
		}
	})
}
