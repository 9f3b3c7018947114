package report

import (
	"slices"
	"strconv"
	"time"

	"robotaudit/matcher/words"
)

// A JobState is how a fleet's job stands.
type JobState string

// The states.
const (
	JobWaiting JobState = "waiting"
	JobRunning JobState = "running"
	JobDone    JobState = "done"
	JobFailed  JobState = "failed"
)

// A Job is a site's latest audit or check in a fleet.
type Job struct {
	Site      string    `json:"site"`
	Task      string    `json:"task"`
	State     JobState  `json:"state"`
	Submitted time.Time `json:"submitted"`
	Fetched   int       `json:"fetched"` // URLs, as of an audit's last slice
	Note      string    `json:"note"`
}

// Jobs prints a fleet's jobs, which are in order of task.
func (s Screen) Jobs(jobs []Job, format Format) error {
	switch format {
	case JSON:
		return writeJSON(s.Out, struct {
			Format int   `json:"format"`
			Jobs   []Job `json:"jobs"`
		}{1, append([]Job{}, jobs...)})
	case CSV:
		var rows [][]string
		for _, j := range jobs {
			rows = append(rows, []string{j.Site, j.Task, string(j.State), j.Submitted.Format(time.RFC3339), strconv.Itoa(j.Fetched), j.Note})
		}
		return sheet{header: []string{"site", "task", "state", "submitted", "fetched", "note"}, rows: slices.Values(rows)}.writeCSV(s.Out)
	}
	t := s.terminal()
	if jobs == nil {
		t.line("Nothing has been submitted.")
		return t.flush()
	}
	t.table([]string{"Task", "Waiting", "Running", "Done", "Failed"}, countJobs(jobs), 1, 2, 3, 4)
	for _, j := range jobs {
		text := j.Site + ": " + j.Task + " " + string(j.State)
		if j.Fetched > 0 {
			text += ", " + words.Count(j.Fetched, "URL") + " fetched"
		}
		if j.Note != "" {
			t.paragraph(normal, 0, text+". "+j.Note)
		} else if j.State == JobFailed || j.State != JobDone && j.Fetched > 0 {
			t.paragraph(normal, 0, text+".")
		}
	}
	return t.flush()
}

func countJobs(jobs []Job) (rows [][]string) {
	var tasks []string
	counts := map[Job]int{}
	for _, j := range jobs {
		tasks = append(tasks, j.Task)
		counts[Job{Task: j.Task, State: j.State}]++
	}
	for _, task := range slices.Compact(tasks) {
		row := []string{task}
		for _, state := range []JobState{JobWaiting, JobRunning, JobDone, JobFailed} {
			row = append(row, words.Number(counts[Job{Task: task, State: state}]))
		}
		rows = append(rows, row)
	}
	return rows
}
