// Tests of the terminal and its pacing. Those that need the built game are in e2e/.

package main

import (
	"errors"
	"fmt"
	"io"
	"math/rand"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	. "2048/internal/testkit"
	"2048/internal/testpty"
)

// redirect points one of the standard descriptors at a file, until undo is called.
func redirect(t *testing.T, fd int, to *os.File) (undo func()) {
	saved, err := unix.Dup(fd)
	Check(t, err)
	Check(t, unix.Dup2(int(to.Fd()), fd))
	return func() {
		unix.Dup2(saved, fd)
		unix.Close(saved)
	}
}

func TestPanicRestoresTheTerminal(t *testing.T) {
	for where, panics := range map[string]func(*terminal){
		"in the loop": func(*terminal) { panic("on purpose") },
		"in the solver": func(t *terminal) {
			noTables := &solver{}
			a := adviser{solver: noTables, ended: make(chan any, 1), blocking: true, wake: t.wake}
			a.consider(newGame(seed42))
		},
	} {
		master, slave, err := testpty.Open()
		if errors.Is(err, errors.ErrUnsupported) {
			t.Skip("the tests open terminals in Linux's way")
		}
		Check(t, err)
		settings := func() unix.Termios {
			got, err := unix.IoctlGetTermios(int(slave.Fd()), getTermios)
			Check(t, err)
			return *got
		}
		before := settings()
		var panicked any
		func() {
			defer redirect(t, stdin, slave)()
			defer redirect(t, stdout, slave)()
			defer func() { panicked = recover() }()
			withTerminal(terminalUse{fullScreen: true}, panics)
		}()
		WantEqual(t, "the panic "+where+" goes on", panicked != nil, true)
		WantEqual(t, "the settings after a panic "+where, settings(), before)
		slave.Close()
		sent, _ := io.ReadAll(master) // it ends in an error, as the slave is closed
		master.Close()
		WantEqual(t, "sent before a panic "+where+" goes on", string(sent), enterScreen+leaveScreen)
	}
}

func TestTheFirstFailureIsTheOneReported(t *testing.T) {
	var term terminal
	first, second := killedBy(unix.SIGHUP), killedBy(unix.SIGPIPE)
	for _, err := range []error{nil, errQuit, first, second, errQuit} {
		term.end(err)
	}
	WantEqual(t, "why it ended", term.ended, first)
}

func TestAResumeOrAResizeDoesNotAlertTheWatchdog(t *testing.T) {
	p, err := newSignalPipe()
	Check(t, err)
	defer unix.Close(p.readEnd)
	defer unix.Close(p.writeEnd)
	sent := []unix.Signal{unix.SIGCONT, unix.SIGWINCH, unix.SIGTERM}
	for _, s := range sent {
		p.caught <- s
	}
	WantEqual(t, "the signal that ends the program", p.forward(), unix.SIGTERM)
	for _, s := range sent {
		WantEqual(t, "passed on", hasInput(p.readEnd) && p.receive() == s, true)
	}
}

// leftByDropInput returns what the shell would get, if the game had read some input
// and more were waiting.
func leftByDropInput(t *testing.T, unread, waiting string) string {
	reader, writer, err := os.Pipe()
	Check(t, err)
	defer reader.Close()
	defer redirect(t, stdin, reader)()
	_, err = writer.WriteString(waiting)
	Check(t, err)
	term := terminal{unread: []byte(unread)}
	term.dropInput()
	writer.Close()
	left, err := io.ReadAll(reader)
	Check(t, err)
	return string(left)
}

func TestCtrlCEndsTheDroppingOfInput(t *testing.T) {
	WantEqual(t, "left of a paste", leftByDropInput(t, "paste", "ls"), "")
	WantEqual(t, "left after Ctrl-C", leftByDropInput(t, "paste\x03", "ls"), "ls")
}

// A busy machine can only make the wait longer, so it cannot fail this test.
func TestDroppingInputWaitsForTheNextPieceOfAPaste(t *testing.T) {
	start := time.Now()
	leftByDropInput(t, "paste", "")
	WantEqual(t, "it has waited", time.Since(start) >= 50*time.Millisecond, true)
}

func TestANonBlockingOutputGetsEverything(t *testing.T) {
	reader, writer, err := os.Pipe()
	Check(t, err)
	defer reader.Close()
	fd := int(writer.Fd())
	Check(t, unix.SetNonblock(fd, true))
	data := make([]byte, 1<<20) // more than a pipe holds
	written := make(chan error, 1)
	go func() {
		written <- writeAll(fd, data)
		writer.Close()
	}()
	time.Sleep(20 * time.Millisecond) // for the pipe to fill
	got, _ := io.ReadAll(reader)
	Check(t, <-written)
	WantEqual(t, "bytes", len(got), len(data))
}

// runPacer takes steps, each a time in milliseconds and an event:
//
//	ask N       a frame goes out, and gets query N, or none if N is 0
//	answer N    the answer to query N comes
//	free, held  a frame could go, or would have to wait
//	full, diff  the kind that it would be
//	leave N     a game that left would wait until the time N
//	redraw      Ctrl-L is pressed, or the window is resized
//	suspend     the shell has had the terminal
func runPacer(t *testing.T, p pacer, steps string) {
	for step := range strings.SplitSeq(steps, ", ") {
		var milliseconds int64
		var event string
		var n int
		fmt.Sscan(step, &milliseconds, &event, &n)
		now := time.UnixMilli(milliseconds)
		switch event {
		case "ask":
			want := ""
			if n > 0 {
				want = fmt.Sprintf("\x1b[2;%dH\x1b[6n", n)
			}
			WantEqual(t, step, string(p.appendQuery(nil, now)), want)
		case "answer":
			p.answered(n, now)
		case "free", "held":
			WantEqual(t, step, p.hold(now) > 0, event == "held")
		case "full", "diff":
			WantEqual(t, step, p.wantsDiff(now), event == "diff")
		case "leave":
			WantEqual(t, step, p.deadline().UnixMilli(), int64(n))
		case "redraw":
			p.hurry()
		case "suspend":
			p.forget()
		default:
			t.Fatalf("no such event: %s", step)
		}
	}
}

func TestPacingRule(t *testing.T) {
	const start = "-300 ask 1, 0 answer 1, 0 ask 2, 300 answer 2, " // a round trip of 300 ms
	for _, c := range []struct{ name, steps string }{
		{"frames do not wait for the first answer", "0 ask 1, 0 free, 0 diff, 0 ask 0, 1999 free, 1999 ask 0"},
		{"a first answer counts however late", "0 ask 1, 9000 answer 1, 9000 ask 2, 9001 held"},
		{"a first answer may be lost", "0 ask 1, 2000 ask 2, 5999 ask 0, 6000 ask 3, 6300 answer 3, 6300 full"},
		{"a first answer can turn out to have been late", "0 ask 1, 300 answer 1, 300 ask 2, 301 held, 549 answer 2, 549 diff"},
		{"a stray answer is ignored", "0 answer 1, 0 ask 1, 1 answer 2, 1 ask 0"},
		{"four frames may be unanswered", start + "300 ask 3, 310 ask 4, 320 ask 5, 330 free, 330 full, 330 ask 6, 340 held, 600 answer 3, 600 free"},
		{"two, on a short round trip", "0 ask 1, 9 answer 1, 9 ask 2, 18 answer 2, 18 ask 3, 18 free, 18 ask 4, 18 held"},
		{"50 ms over is not late", start + "300 ask 3, 650 free, 650 answer 3, 650 full"},
		{"an overdue answer holds frames", start + "300 ask 3, 651 held"},
		{"one diff at a time while late", start + "300 ask 3, 651 answer 3, 651 free, 651 diff, 651 ask 4, 652 held"},
		{"four diffs when prompt again", start + "300 ask 3, 700 answer 3, 700 ask 4, 1000 answer 4, 1000 ask 5, 1001 free, 1001 diff"},
		{"the quickest answer is the measure", start + "300 ask 3, 400 answer 3, 400 ask 4, 700 answer 4, 700 ask 5, 701 held"},
		{"probes are diffs, ever further apart", start + "300 ask 3, 2299 held, 2300 free, 2300 diff, 2300 ask 4, 6299 held, 6300 free, 6300 ask 5, 14299 held, 14300 free"},
		{"a stalled link drains before more is sent", start + "300 ask 3, 2300 ask 4, 6000 answer 3, 9999 held, 9999 answer 4, 9999 free"},
		{"an answer settles the earlier ones", start + "300 ask 3, 2300 ask 4, 2600 answer 4, 2600 free, 2600 full"},
		{"probes start again at 2 s", start + "300 ask 3, 2300 ask 4, 2600 answer 4, 2600 ask 5, 4599 held, 4600 free"},
		{"a redraw waits 2 s at most", start + "300 ask 3, 2300 ask 4, 6300 ask 5, 7000 redraw, 8299 held, 8300 free"},
		{"a storm of redraws gets a frame every 2 s", start + "300 ask 3, 2300 redraw, 2300 ask 4, 2301 redraw, 2301 held, 4299 redraw, 4299 held, 4300 free"},
		{"leaving waits 1 s from the first query", "0 ask 1, 0 leave 1000, 2000 ask 2, 2000 suspend, 2000 ask 0, 2000 leave 1000"},
		{"leaving waits 3 s for each later answer", start + "300 ask 3, 310 ask 4, 310 leave 3310, 3000 answer 3, 3000 leave 6000"},
		{"and for answers that it does not know", start + "300 ask 3, 3000 answer 9, 3000 leave 6000"},
		{"answers that the shell got hold nothing up", start + "300 ask 3, 700 held, 700 suspend, 700 free, 700 ask 4, 701 answer 3, 1100 held"},
	} {
		t.Run(c.name, func(t *testing.T) { runPacer(t, pacer{blind: true, columns: 80}, c.steps) })
	}
}

// The numbers come round again within a stall of some hours.
func TestAStallThatUsesUpTheNumbersStillDrains(t *testing.T) {
	p := pacer{blind: true, columns: 80}
	now := time.UnixMilli(0)
	p.appendQuery(nil, now)
	p.answered(1, now)
	var numbers []int
	for range queryNumbers + 4 {
		now = now.Add(p.hold(now))
		p.appendQuery(nil, now)
		numbers = append(numbers, p.lastNumber)
	}
	for i, number := range numbers {
		WantEqual(t, fmt.Sprint("held after ", i, " answers"), p.hold(now) > 0, true)
		p.answered(number, now)
	}
	WantEqual(t, "held after the last answer", p.hold(now), 0)
}

// As when the game has been detached from its terminal overnight.
func TestARedrawEndsASilenceThatUsedUpTheNumbers(t *testing.T) {
	p := pacer{blind: true, columns: 80}
	now := time.UnixMilli(0)
	p.appendQuery(nil, now)
	p.answered(1, now)
	for range queryNumbers + 4 {
		now = now.Add(p.hold(now))
		p.appendQuery(nil, now)
	}
	p.hurry()
	WantEqual(t, "the wait for the redraw", p.hold(now), firstProbeDelay)
	p.appendQuery(nil, now.Add(firstProbeDelay))
	p.answered(p.lastNumber, now.Add(firstProbeDelay))
	WantEqual(t, "waiting for an answer", p.waiting(), false)
}

func TestOneAnswerEndsASilenceOfAnyLength(t *testing.T) {
	for lost := range 3 * queryNumbers {
		p := pacer{columns: 80}
		now := time.UnixMilli(0)
		for range lost + 1 {
			p.hurry()
			WantEqual(t, "a redraw waits too long", p.hold(now) > firstProbeDelay, false)
			now = now.Add(p.hold(now))
			p.appendQuery(nil, now)
		}
		p.answered(p.lastNumber, now)
		WantEqual(t, fmt.Sprint("waiting after ", lost, " were lost"), p.waiting(), false)
	}
}

func TestQueryNumbersStayWithinTheWindow(t *testing.T) {
	for columns, highest := range map[int]int{80: 16, 16: 16, 15: 15, 1: 1} {
		var steps []string
		for i := range 40 {
			number := i%highest + 1
			steps = append(steps, fmt.Sprintf("0 ask %d, 0 answer %d, 0 free", number, number))
		}
		runPacer(t, pacer{blind: true, columns: columns}, strings.Join(steps, ", "))
	}
}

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

// redrawUntil presses Ctrl-L twice a second.
func (s *simulation) redrawUntil(end time.Time) {
	for s.now.Before(end) {
		s.screen.resize(80, 24)
		s.pacer.hurry()
		s.stale = true
		s.play(0, s.now.Add(time.Second/2))
	}
}

// leave waits for the answers due, as loop.prepareForShell does.
func (s *simulation) leave() {
	if s.pacer.waiting() {
		s.send(nil)
	}
	s.stale = false
	for s.pacer.waiting() && s.now.Before(s.pacer.deadline()) {
		s.step()
	}
}

// Within 40 s, the redraws use up the numbers.
func TestNoAnswerIsLeftForTheShellAfterRedrawsInAStall(t *testing.T) {
	for _, stall := range []time.Duration{10 * time.Second, 40 * time.Second, 2 * time.Minute} {
		for _, quitAfter := range []time.Duration{0, 5 * time.Second, 15 * time.Second} {
			link := Link{BitsPerSecond: 9600, Stall: new(atomic.Pointer[StallPeriod])}
			s := newSimulation(rand.New(rand.NewSource(1)), link)
			s.drain(t)
			end := s.now.Add(stall)
			link.Stall.Store(&StallPeriod{Start: s.now, End: end})
			s.redrawUntil(end.Add(quitAfter))
			s.leave()
			what := fmt.Sprint("answers left, on quitting ", quitAfter, " after a stall of ", stall)
			WantEqual(t, what, len(s.frames)+len(s.answers), 0)
		}
	}
}
