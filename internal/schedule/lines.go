package schedule

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/problem"
)

// Job is one project's watch. Its paths are absolute, since a scheduler has its own PATH and folder.
type Job struct {
	// Name tells it from the jobs of other projects. It has only letters, digits and hyphens.
	Name             string
	Program, Project string
	// Home is tieout's state folder, if that is not the usual one.
	Home  string
	Every Interval
}

// Lines are what to give each scheduler.
type Lines struct {
	// Cron is a line for a crontab, and TaskScheduler a command for PowerShell.
	Cron          string `json:"cron"`
	TaskScheduler string `json:"task_scheduler"`
	// HermesScript is to be saved in Hermes' scripts folder as HermesFile, before Hermes is run.
	HermesFile   string `json:"hermes_file"`
	HermesScript string `json:"hermes_script"`
	Hermes       string `json:"hermes"`
}

// Lines returns the job as each scheduler takes it.
func (j Job) Lines() (Lines, error) {
	fields, repeat, err := j.Every.timetable()
	if err != nil {
		return Lines{}, err
	}
	arguments := []string{"watch", "--once", "--every", j.Every.String()}
	tail := " " + strings.Join(arguments, " ")
	command, environment := shellWord(j.Program)+" -C "+shellWord(j.Project)+tail, ""
	if j.Home != "" {
		command = "TIEOUT_HOME=" + shellWord(j.Home) + " " + command
		environment = fmt.Sprintf("os.environ[\"TIEOUT_HOME\"] = %s\n", python(j.Home))
	}
	file := j.Name + ".py"
	return Lines{
		// In a crontab a bare % ends the command.
		Cron:          fields + " " + strings.ReplaceAll(command, "%", `\%`),
		TaskScheduler: j.windowsTask(repeat, tail),
		HermesFile:    file,
		HermesScript: fmt.Sprintf("import os, subprocess, sys\n%ssys.exit(subprocess.call(%s))\n",
			environment, python(append([]string{j.Program, "-C", j.Project}, arguments...))),
		Hermes: fmt.Sprintf(`hermes cron create "%s" --no-agent --script %s --deliver local --name %s`, fields, file, j.Name),
	}, nil
}

// windowsTask returns the command that registers the job. schtasks turns every single quote into a double one,
// so its line works in both Windows shells, but not for a path with a quote of its own or one that a shell would expand.
func (j Job) windowsTask(repeat, tail string) string {
	if !strings.ContainsAny(j.Program+j.Project, "'$`%") {
		return fmt.Sprintf(`schtasks /Create /TN %s %s /TR "'%s' -C '%s'%s"`, j.Name, repeat, j.Program, j.Project, tail)
	}
	return fmt.Sprintf("Register-ScheduledTask -TaskName %s -Action (New-ScheduledTaskAction -Execute %s -Argument %s) "+
		"-Trigger (New-ScheduledTaskTrigger -Once -At 00:00 -RepetitionInterval (New-TimeSpan -Minutes %d))",
		j.Name, powerShellWord(j.Program), powerShellWord(`-C "`+j.Project+`"`+tail), time.Duration(j.Every)/time.Minute)
}

// timetable returns the five fields of a crontab, and the options of schtasks, that repeat evenly at this interval.
func (i Interval) timetable() (fields, repeat string, err error) {
	switch d := time.Duration(i); {
	case d == week:
		return "0 9 * * 1", "/SC WEEKLY /D MON /ST 09:00", nil
	case d == day:
		return "0 9 * * *", "/SC DAILY /ST 09:00", nil
	case d == time.Hour:
		return "0 * * * *", "/SC HOURLY", nil
	case d > 0 && d%time.Hour == 0 && day%d == 0:
		return fmt.Sprintf("0 */%d * * *", d/time.Hour), fmt.Sprintf("/SC HOURLY /MO %d", d/time.Hour), nil
	case d > 0 && d%time.Minute == 0 && time.Hour%d == 0:
		return fmt.Sprintf("*/%d * * * *", d/time.Minute), fmt.Sprintf("/SC MINUTE /MO %d", d/time.Minute), nil
	}
	return "", "", problem.New("bad_input", "cron cannot repeat evenly every %s", i).
		WithHint("choose minutes that divide an hour, hours that divide a day, 1d or 7d")
}

// shellWord quotes for sh, whichever system the line is printed on.
func shellWord(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// powerShellWord quotes for PowerShell, to which a curly single quote is as good as a straight one.
func powerShellWord(text string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’").Replace(text) + "'"
}

// python writes a string, or a list of them, in the part of JSON that is also Python.
func python(value any) string {
	encoded, _ := json.Marshal(value) // strings always encode
	return string(encoded)
}
