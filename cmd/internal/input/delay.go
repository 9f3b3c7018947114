package input

import (
	"errors"
	"time"
)

// Delay reads a crawl delay: a number of seconds, or a time with its unit.
func Delay(value string) (time.Duration, error) {
	delay, err := time.ParseDuration(value + "s")
	if typed, unitErr := time.ParseDuration(value); unitErr == nil {
		delay, err = typed, nil
	}
	if err != nil || delay <= 0 {
		return 0, errors.New("give a number of seconds above 0, such as 5")
	}
	return delay, nil
}
