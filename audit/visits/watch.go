package visits

// A Watch follows a crawler from one reading of a growing log to the next. So it
// sees a refusal that begins late in a day, which that day's sums would hide.
type Watch struct {
	Counted Answers `json:"counted"` // of the log's last day, when Latest was taken
	Latest  Answers `json:"latest"`  // the last sample
}

// Follow takes the requests that are new to a watch, once they make a sample.
func (v *Visits) Follow(crawler *Crawler, w Watch) Watch {
	since := crawler.answersIn(max(w.Counted.Since, v.First()), v.Last(), allRequests)
	added := Answers{w.Counted.Since, since.Hits - w.Counted.Hits, since.Refused - w.Counted.Refused}
	switch {
	case w.Counted.Since < v.Last()-1, added.Hits < 0: // whole days say more, or the logs were replaced
		return Watch{Counted: crawler.answersOn(v.Last(), allRequests)}
	case !added.areSample():
		return w
	}
	return Watch{Counted: crawler.answersOn(v.Last(), allRequests), Latest: added}
}

// RefusalSeen returns a crawler's refusal, or nil. A watch's last sample shows what whole days cannot.
func (v *Visits) RefusalSeen(crawler *Crawler, w Watch) *Refusal {
	byDay := v.refusalOf(crawler)
	if byDay != nil && byDay.mayBeOver && (w.Latest.areRefusal() || w.Latest.Hits > 0 && !w.Latest.areMany()) {
		byDay = nil
	}
	if !w.Latest.areRefusal() {
		return byDay
	}
	return mostSevere(byDay, v.newRefusal(crawler, allRequests, w.Latest, w.Latest))
}
