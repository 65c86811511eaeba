package main

import (
	"fmt"
	"math/rand"
	"sync/atomic"
	"testing"
	"time"

	. "2048/internal/testkit"
)

// A simulation plays a game through the real pacer, painter and decoder, to an
// emulator at the far end of a link. Its clock moves in steps.
type simulation struct {
	random *rand.Rand
	now    time.Time

	game    *game
	stale   bool
	screen  *screen
	pacer   pacer
	decoder decoder

	down, up        Wire
	frames, answers []Packet // on their way
	terminal        *Emulator
	lossPercent     int // of the answers
}

const simulationStep = 20 * time.Millisecond

func newSimulation(random *rand.Rand, l Link) *simulation {
	s := &simulation{
		random:   random,
		now:      time.Unix(0, 0),
		game:     newGame(seed42),
		stale:    true,
		screen:   newScreen(&english, display{colors: 256, erasesInColor: true}, true, false),
		pacer:    pacer{blind: true, columns: 80},
		down:     Wire{Link: l},
		up:       Wire{Link: l.Upward()},
		terminal: NewEmulator(80, 24),
	}
	s.screen.resize(80, 24)
	s.send(nil)
	return s
}

func (s *simulation) send(frame []byte) {
	s.frames = append(s.frames, s.down.Send(s.pacer.appendQuery(frame, s.now), s.now))
}

// arrived takes from a queue the bytes whose time has come.
func (s *simulation) arrived(queue *[]Packet) (data []byte) {
	for len(*queue) > 0 && !(*queue)[0].Arrival.After(s.now) {
		data = append(data, (*queue)[0].Data...)
		*queue = (*queue)[1:]
	}
	return data
}

func (s *simulation) step() {
	s.now = s.now.Add(simulationStep)
	s.terminal.Feed(s.arrived(&s.frames))
	for _, answer := range s.terminal.TakeAnswers() {
		if s.random.Intn(100) >= s.lossPercent {
			s.answers = append(s.answers, s.up.Send([]byte(answer), s.now))
		}
	}
	for _, c := range s.arrived(&s.answers) {
		if s.decoder.feed(c) == keyAnswer {
			wasBlind := s.pacer.blind
			s.pacer.answered(s.decoder.answer, s.now)
			if wasBlind {
				s.send(nil)
			}
		}
	}
	if s.stale && s.pacer.hold(s.now) == 0 {
		v := (&playback{game: s.game}).view()
		s.send(s.screen.frame(v, s.pacer.wantsDiff(s.now)))
		s.stale = false
	}
}

// play types at random until a time.
func (s *simulation) play(keysASecond float64, until time.Time) {
	for s.now.Before(until) {
		if s.random.Float64() < keysASecond*simulationStep.Seconds() {
			s.game.press(key(RandomKeys(s.random, "ijkl", 1)[0]))
			if s.game.board.dead() {
				s.game = newGame(seed42)
			}
			s.stale = true
		}
		s.step()
	}
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.Intn(len(choices))] }

// drain lets time pass without keys, until nothing is left to send or on its way.
func (s *simulation) drain(t *testing.T) {
	deadline := Later(s.now, s.down.FreeAt).Add(10 * time.Minute)
	for ; s.stale || len(s.frames)+len(s.answers) > 0; s.step() {
		if s.now.After(deadline) {
			t.Fatalf("%d frames are still queued, and stale is %v", len(s.frames), s.stale)
		}
	}
}

// endure plays through a stall, and may lose answers meanwhile.
func (s *simulation) endure(keysASecond float64) {
	start := s.now.Add(pick(s.random, 0, 100*time.Millisecond, 3*time.Second))
	end := start.Add(pick[time.Duration](s.random, 0, 1, 4, 10, 40) * time.Second)
	s.down.Stall.Store(&StallPeriod{Start: start, End: end})
	s.lossPercent = pick(s.random, 0, 0, 10, 50, 100)
	s.play(keysASecond, end.Add(2*time.Second))
	s.lossPercent = 0
}

func (s *simulation) wantShortQueue(t *testing.T) {
	const mostProbes = 6 // that doubling leaves room for in three stalls
	if len(s.frames) > unansweredIfFar+mostProbes {
		t.Errorf("%d frames are queued", len(s.frames))
	}
}

func TestTheBacklogAlwaysDrains(t *testing.T) {
	const ms = time.Millisecond
	for seed := range int64(100) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := rand.New(rand.NewSource(seed))
			s := newSimulation(r, Link{
				BitsPerSecond: pick(r, 300, 1200, 4800, 9600, 56000, 0),
				RoundTrip:     pick(r, 0, 40*ms, 300*ms, 1500*ms),
				Stall:         new(atomic.Pointer[StallPeriod]),
			})
			keysASecond := pick(r, 1.0, 8, 25)
			hadFirstAnswer := r.Intn(4) > 0
			if hadFirstAnswer {
				s.drain(t)
			}
			for range 3 {
				s.endure(keysASecond)
				if hadFirstAnswer { // or else nothing limits the queue
					s.wantShortQueue(t)
				}
			}
			s.drain(t)
			WantEqual(t, "the board after the stalls", BoardIn(s.terminal.Text()), s.game.board)

			// Now that no answer is lost, one more frame brings the terminal back in touch.
			s.play(0, s.now.Add(4*time.Minute))
			s.stale = true
			s.drain(t)
			WantEqual(t, "waiting for an answer", s.pacer.waiting(), false)
			s.play(keysASecond, s.now.Add(time.Minute))
			s.wantShortQueue(t)
			s.drain(t)
			WantEqual(t, "the last board", BoardIn(s.terminal.Text()), s.game.board)
		})
	}
}
