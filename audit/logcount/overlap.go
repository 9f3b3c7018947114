package logcount

import (
	"encoding/binary"
	"slices"
)

// Identical lines are real, so a line is a repeat only as part of a run of them. As in rsync, what has
// been counted is kept as checksums of blocks, and each line of a new file is tried as the start of one.
const (
	maxBlock  = 256
	lookahead = 3 * maxBlock // the lines needed to decide on the first of them
	longRun   = 64           // so many lines in a row are no coincidence, wherever they are
	// Files that were joined meet at a jump in time, and may come in another order next time.
	jumpSeconds = 3600
	maxJumps    = 1000 // past which a file is taken to be out of order
)

type block struct {
	First, Sum uint64 // the checksum of its first line, and the sum of all its lines'
	Lines      uint16
}

// A piece is lines that were counted one after another. Its blocks are small at both ends, where overlaps begin and end.
type piece []block

// counted is all the lines counted so far.
type counted struct {
	pieces []piece
	starts map[uint64][]place // by a block's First
}

type place struct{ piece, block int32 }

func (c *counted) add(p piece) {
	for i, b := range p {
		c.starts[b.First] = append(c.starts[b.First], place{int32(len(c.pieces)), int32(i)})
	}
	c.pieces = append(c.pieces, p)
}

func decodePiece(stored []byte) (piece, error) {
	p := make(piece, len(stored)/binary.Size(block{}))
	_, err := binary.Decode(stored, binary.LittleEndian, p)
	return p, err
}

func (p piece) encode() ([]byte, error) { return binary.Append(nil, binary.LittleEndian, p) }

// follow says how many of some lines are those of a piece's first blocks, and how many blocks that is.
func (p piece) follow(lines []line) (matched, blocks int, differs bool) {
	for _, b := range p {
		rest := lines[matched:]
		if len(rest) < int(b.Lines) {
			return matched, blocks, len(rest) > 0 && rest[0].checksum != b.First
		}
		var sum uint64
		for i := range b.Lines {
			sum += rest[i].checksum
		}
		if sum != b.Sum {
			return matched, blocks, true
		}
		matched, blocks = matched+int(b.Lines), blocks+1
	}
	return matched, blocks, false
}

// A comparison goes through one file, and tells its new lines from those that were counted.
type comparison struct {
	earlier  *counted
	passed   map[int32]int32 // by piece, how many of its blocks the file has repeated or begun after
	hasBegun bool

	pieces   []piece  // of the new lines
	open     piece    // the one that is growing,
	inOpen   int      // the lines in its blocks,
	uncut    []uint64 // and those in none yet
	lastTime int64
}

// repeats returns how many of the next lines were counted before. Unless they end the file, there are at least lookahead.
func (c *comparison) repeats(lines []line, endFile bool) int {
	leads := 1
	if !c.hasBegun { // a file may begin in the middle of a block
		leads = min(maxBlock, len(lines))
	}
	defer func() { c.hasBegun = true }()
	for lead := range leads {
		for _, at := range c.earlier.starts[lines[lead].checksum] {
			if lead > 0 && (at.block == 0 || lead >= int(c.earlier.pieces[at.piece][at.block-1].Lines)) {
				continue
			}
			if n := c.runAt(at, lines[lead:], endFile); n > 0 {
				c.endPiece()
				return lead + n
			}
		}
	}
	return 0
}

// runAt returns how many lines repeat a piece from some place on, or 0 if they may be alike by chance.
// Two parts of one log overlap from the start of one to the end of one.
func (c *comparison) runAt(at place, lines []line, endFile bool) int {
	if at.block < c.passed[at.piece] {
		return 0
	}
	rest := c.earlier.pieces[at.piece][at.block:]
	n, blocks, differs := rest.follow(lines)
	endsPiece := blocks == len(rest)
	isVaried := slices.ContainsFunc(lines[:n], func(l line) bool { return l.checksum != lines[0].checksum })
	var isSure bool
	switch {
	case differs:
	case at.block == 0:
		isSure = isVaried || endsPiece || !c.hasBegun
	default:
		isSure = at.block == c.passed[at.piece] || isVaried && !c.hasBegun
	}
	if !isSure && n < longRun {
		return 0
	}
	c.passed[at.piece] = at.block + int32(blocks)
	if endFile && !differs && !endsPiece { // the file stops in the middle of a block
		return len(lines)
	}
	return n
}

// keep takes a line that is new.
func (c *comparison) keep(l *line) {
	if max(l.time-c.lastTime, c.lastTime-l.time) > jumpSeconds && len(c.pieces) < maxJumps {
		c.endPiece()
	}
	c.uncut, c.lastTime = append(c.uncut, l.checksum), l.time
	if len(c.uncut) > 2*maxBlock {
		c.cutBlock()
	}
}

func (c *comparison) cutBlock() {
	size := max(1, min(c.inOpen, len(c.uncut)/2, maxBlock))
	b := block{First: c.uncut[0], Lines: uint16(size)}
	for _, checksum := range c.uncut[:size] {
		b.Sum += checksum
	}
	c.open, c.inOpen, c.uncut = append(c.open, b), c.inOpen+size, slices.Delete(c.uncut, 0, size)
}

func (c *comparison) endPiece() {
	for len(c.uncut) > 0 {
		c.cutBlock()
	}
	if c.open != nil {
		c.pieces, c.open, c.inOpen = append(c.pieces, c.open), nil, 0
	}
}
