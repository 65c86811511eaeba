//go:build linux

// The C side of the comparison: building a copy inside the harness, and running it on
// some keys, under limits on its time, to get its turns.

package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"2048/internal/testpty"

	"golang.org/x/sys/unix"
)

// Building

// These are the names that the harness uses, and which a copy may have changed. The
// harness uses each only if a macro tells it to, such as HAS_arr.
var (
	stateNames = []string{"arr", "total"}
	moveNames  = []string{"move_up_pre", "move_left_pre", "move_down_pre", "move_right_pre"}
	deadNames  = []string{"is_dead"}
)

// lacks returns those of the names that the copy does not have.
func (c *comparison) lacks(names []string) (missing []string) {
	for _, name := range names {
		if !slices.Contains(c.names, name) {
			missing = append(missing, name)
		}
	}
	return missing
}

// build reads and builds the copy. If the copy is at fault, the report says how.
func (c *comparison) build(source string) error {
	text, err := os.ReadFile(source)
	if errors.Is(err, fs.ErrNotExist) {
		c.say("The source is missing: there is no file %s.", printable(source))
		return errNoAgreement
	}
	if err != nil {
		c.say("The source cannot be read: %s.", printable(err.Error()))
		return errNoAgreement
	}
	c.say("Building %s with %s.", printable(source), printable(strings.Join(cCompiler(), " ")))
	nameInErrors := `#line 1 "` + printfEscaped(source) + "\"\n" // C has the same escapes
	cleaned := nameInErrors + pasteDamage.Replace(string(text))
	if err := os.WriteFile(filepath.Join(c.home, cleanedName), []byte(cleaned), 0o600); err != nil {
		return err
	}

	// The checksum keeps one report's commands working after the next report. It is of the
	// given file alone, so a change to an included file or to CC replaces the program.
	c.program = fmt.Sprintf("%s/c-%08x", c.keepIn, crc32.ChecksumIEEE(text))
	if err := c.compileCopy(filepath.Dir(source)); err != nil {
		c.say("The copy does not compile: %v", err)
		return errNoAgreement
	}
	return nil
}

// cleanedName is the file that the harness includes. It is given without its folder, as
// #include has no escapes for the characters that a path may hold.
const cleanedName = "harness-copy.c"

// pasteDamage undoes what pasting from a web page does to source code.
var pasteDamage = strings.NewReplacer("\u00a0", " ", "\r\n", "\n", "\ufeff", "")

// compileCopy builds the copy with each of the harness's names that compiles with it.
// It does not optimize, as that can remove the very fault that is being hunted.
func (c *comparison) compileCopy(headerFolder string) error {
	common := []string{"-w", "-iquote", c.home, "-iquote", headerFolder}
	common = append(common, c.featureFlags(common)...)

	// If this fails, the last build stands.
	addNames := func(more []string) error {
		names := slices.Concat(c.names, more)
		attempt := filepath.Join(c.home, "copy")
		args := append(slices.Clone(common), "-g", "-o", attempt, `-DSOURCE="`+cleanedName+`"`)
		args = append(args, filepath.Join(c.data, "harness.c"), "-lm")
		for _, name := range names {
			args = append(args, "-DHAS_"+name)
		}
		if _, err := runCompiler(args); err != nil {
			return err
		}
		c.names = names
		// Renaming leaves a program that an earlier report's command is running intact.
		return os.Rename(attempt, c.program)
	}

	// Most copies have every name, and then one run of the compiler is enough.
	if addNames(slices.Concat(stateNames, moveNames, deadNames)) == nil {
		return nil
	}
	if err := addNames(nil); err != nil {
		return err
	}
	for _, group := range [][]string{stateNames, moveNames, deadNames} {
		if addNames(group) == nil || len(group) == 1 {
			continue
		}
		for _, name := range group {
			_ = addNames([]string{name})
		}
	}
	return nil
}

// featureMacro matches those that ask for more than the harness's _DEFAULT_SOURCE.
var featureMacro = regexp.MustCompile(`(?m)^#define (_GNU_SOURCE|_XOPEN_SOURCE) (.*)$`)

// featureFlags define the copy's macros such as _GNU_SOURCE ahead of the harness, which
// is the first to read the headers. To define them for every copy would take names from it.
func (c *comparison) featureFlags(args []string) (flags []string) {
	listMacros := []string{"-E", "-dM", filepath.Join(c.home, cleanedName)}
	macros, _ := runCompiler(slices.Concat(args, listMacros)) // the build reports any error
	for _, macro := range featureMacro.FindAllStringSubmatch(macros, -1) {
		flags = append(flags, "-D"+macro[1]+"="+macro[2])
	}
	return flags
}

// runCompiler returns what the compiler prints, or an error that holds its first complaints.
func runCompiler(args []string) (printed string, err error) {
	const mostLines, mostColumns = 12, 200
	ctx, cancel := context.WithTimeout(context.Background(), runLimit)
	defer cancel()
	words := slices.Concat(cCompiler(), args)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.WaitDelay = time.Second
	out, err := cmd.CombinedOutput()
	if err == nil {
		return string(out), nil
	}
	complaints := printable(err.Error())
	for _, line := range firstLines(string(out), mostLines) {
		line = printable(strings.ReplaceAll(line, "\t", " "))
		complaints += "\n  " + cutToWidth(line, mostColumns)
	}
	return "", errors.New(complaints)
}

func cCompiler() []string {
	if words := strings.Fields(os.Getenv("CC")); len(words) > 0 {
		return words
	}
	return []string{"cc"}
}

// Running

// A trial is the input of one run.
type trial struct {
	seed  uint32
	keys  string
	onPTY bool
	plant turnState // if it has tiles, it replaces the C program's first game
}

func (tr trial) isPlanted() bool { return tr.plant.board != board{} }

// start names the game that the trial's keys are typed in.
func (tr trial) start() string {
	if tr.isPlanted() {
		return "a planted board"
	}
	return "seed " + decimal(tr.seed)
}

// plantText is the value of $BOARD.
func (tr trial) plantText() string {
	return strings.Trim(fmt.Sprint(tr.plant.board), "[]") + "  " + decimal(tr.plant.score)
}

// A turnState is what the rules are judged by.
type turnState struct {
	board board
	score int
}

// A readPlace tells one call of getchar in the copy from another.
type readPlace struct{ caller, stackDepth int }

// A copyTurn is the C program as it asks for a key, or as it exits. Turn n comes after n keys.
type copyTurn struct {
	turnState
	printed     string // since the turn before
	exits       bool
	place       readPlace
	draws       int   // random numbers taken since the program began
	drew        bool  // whether it took one in this turn
	boardAtDraw board // as it took the first of those
}

// A copyRun is what the C program made of a trial.
type copyRun struct {
	trial
	turns     []copyTurn
	halt      string // why it did not take all the keys, if it did not
	readInput bool   // by any means
	arrCells  int    // how many cells arr has, or 0 if there is no reading it
	notGlibc  bool   // so the harness brings glibc's random numbers
}

// usedGetchar reports whether the program got as far as asking the harness for a key.
func (run *copyRun) usedGetchar() bool { return len(run.turns) > 0 && !run.turns[0].exits }

// tookAllKeys reports whether the program is asking for a key after the trial's last.
func (run *copyRun) tookAllKeys() bool {
	return len(run.turns) > len(run.keys) && !run.turns[len(run.keys)].exits
}

// printed is all the output of the run.
func (run *copyRun) printed() string {
	var all strings.Builder
	for _, turn := range run.turns {
		all.WriteString(turn.printed)
	}
	return all.String()
}

// A pilot may choose a key for the copy's board, in place of the trial's next key.
type pilot func(b board) (letter byte, chosen bool)

const (
	copyOutputLimit = 64 << 10 // bytes for one key

	harnessReportStart = "\x1eharness("
	harnessReportEnd   = ")harness\x1e"
)

// runCopy runs a trial. If there is a pilot, the run's keys include those that it chose.
func (c *comparison) runCopy(tr trial, steer pilot) copyRun {
	run := copyRun{trial: tr}
	if c.err == nil {
		c.err = c.takeTurns(&run, steer)
	}
	return run
}

func (c *comparison) takeTurns(run *copyRun, steer pilot) error {
	cmd := exec.Command(c.program)
	cmd.Env = []string{"HARNESS_REPORT=1", "SEED=" + decimal(run.seed)}
	if run.isPlanted() {
		cmd.Env = append(cmd.Env, "BOARD="+run.plantText())
	}
	connect := connectByPipes
	if run.onPTY {
		connect = connectByPTY
	}
	ends, err := connect()
	if err != nil {
		return err
	}
	defer ends.close()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = ends.stdin, ends.stdout, ends.stdout

	// On a pty, typing each key when it is asked for makes any echo land in one place.
	// A write that fails needs no check, as the copy then shows as halted.
	keyByKey := run.onPTY || steer != nil
	if !keyByKey {
		ends.keyboard.WriteString(run.keys)
		ends.keyboard.Close()
	}
	process, err := c.startProcess(cmd, ends.screen, ends.stdout)
	if err != nil {
		return err
	}
	reports := bufio.NewScanner(process)
	reports.Buffer(nil, copyOutputLimit)
	reports.Split(splitAtHarnessReport)
	for !run.tookAllKeys() && reports.Scan() {
		run.addTurn(reports.Text())
		if keyByKey {
			ends.keyboard.WriteString(run.nextKey(steer))
		}
	}
	if halt := process.stop(reports.Err()); !run.tookAllKeys() {
		run.halt = halt
	}
	ends.keyboard.Close()
	unread, _ := io.ReadAll(ends.stdin)
	run.readInput = len(unread) < len(run.keys)
	return nil
}

// nextKey returns the key that answers the latest turn, or "" after the last key.
func (run *copyRun) nextKey(steer pilot) string {
	n := len(run.turns) - 1
	if n >= len(run.keys) {
		return ""
	}
	if steer != nil {
		if letter, chosen := steer(run.turns[n].board); chosen {
			run.keys = run.keys[:n] + string([]byte{letter}) + run.keys[n+1:]
		}
	}
	return run.keys[n : n+1]
}

func splitAtHarnessReport(data []byte, _ bool) (advance int, token []byte, err error) {
	if before, _, found := bytes.Cut(data, []byte(harnessReportEnd)); found {
		return len(before) + len(harnessReportEnd), before, nil
	}
	return 0, nil, nil
}

// addTurn reads what the copy printed, and then the numbers that harness_report wrote.
func (run *copyRun) addTurn(text string) {
	printed, report, _ := strings.Cut(text, harnessReportStart)
	next := func() int {
		var word string
		word, report, _ = strings.Cut(report, " ")
		number, _ := strconv.Atoi(word)
		return number
	}
	nextBoard := func() (b board) {
		for i := range b {
			b[i] = next()
		}
		return b
	}
	turn := copyTurn{printed: printed}
	run.notGlibc = next() == 1
	run.arrCells = next()
	turn.exits = next() == 1
	turn.place = readPlace{caller: next(), stackDepth: next()}
	turn.draws = next()
	turn.drew = next() == 1
	turn.turnState = turnState{board: nextBoard(), score: next()}
	turn.boardAtDraw = nextBoard()
	run.turns = append(run.turns, turn)
}

// Processes

// A connection is a program's input and output, and our ends of them.
type connection struct{ keyboard, stdin, stdout, screen *os.File }

func connectByPipes() (ends connection, err error) {
	if ends.stdin, ends.keyboard, err = os.Pipe(); err != nil {
		return ends, err
	}
	if ends.screen, ends.stdout, err = os.Pipe(); err != nil {
		ends.close()
	}
	return ends, err
}

func connectByPTY() (ends connection, err error) {
	master, slave, err := testpty.Open()
	if err != nil {
		return ends, err
	}
	ends = connection{keyboard: master, stdin: slave, stdout: slave, screen: master}
	if err = testpty.SetSize(master, 80, 24); err != nil {
		ends.close()
	}
	return ends, err
}

func (ends connection) close() {
	for _, file := range []*os.File{ends.keyboard, ends.stdin, ends.stdout, ends.screen} {
		file.Close()
	}
}

const (
	runLimit         = 30 * time.Second // for one run of any program
	copySilenceLimit = 2 * time.Second
	copyHung         = "stopped answering"
	copyExited       = "exited with status "
	copyCrashed      = "crashed with"
)

// environmentAt gives a program a home, and next to nothing of the user's.
func environmentAt(home string) []string {
	return []string{"HOME=" + home, "TERM=xterm-256color", "PATH=" + os.Getenv("PATH")}
}

// A copyProcess is the running C program. Reading it gives its output.
type copyProcess struct {
	c        *comparison
	cmd      *exec.Cmd
	output   *os.File
	deadline time.Time
}

// startProcess starts cmd, which writes to theirEnd. The other end of that is output.
// Each process has an empty folder and home, so that no run depends on an earlier one.
func (c *comparison) startProcess(cmd *exec.Cmd, output, theirEnd *os.File) (*copyProcess, error) {
	defer theirEnd.Close()
	home, err := os.MkdirTemp(c.home, "run")
	if err != nil {
		output.Close()
		return nil, err
	}
	cmd.Dir = home
	cmd.Env = append(environmentAt(home), cmd.Env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Setsid:    true,                  // so that stop reaches the copy's children
		Setctty:   cmd.Stdin == theirEnd, // only a pty is both input and output
		Pdeathsig: syscall.SIGKILL,       // in case the comparison is interrupted
	}
	if err := cmd.Start(); err != nil {
		output.Close()
		return nil, err
	}
	return &copyProcess{c, cmd, output, time.Now().Add(runLimit)}, nil
}

func (p *copyProcess) Read(buffer []byte) (int, error) {
	wait := min(copySilenceLimit, time.Until(p.deadline))
	p.output.SetReadDeadline(time.Now().Add(wait))
	return p.output.Read(buffer)
}

// stop ends the program. Given the error of the last read, it says what became
// of a program that had more to answer.
func (p *copyProcess) stop(readError error) (halt string) {
	syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL)
	p.cmd.Wait()
	p.output.Close()
	if isEmpty := os.Remove(p.cmd.Dir) == nil; !isEmpty {
		p.c.writesFiles = true
		os.RemoveAll(p.cmd.Dir)
	}
	status := p.cmd.ProcessState.Sys().(syscall.WaitStatus)
	switch signal := status.Signal(); {
	case errors.Is(readError, bufio.ErrTooLong):
		return copyHung + " (it prints over " + decimal(copyOutputLimit>>10) + " KiB for one key)"
	case status.Exited():
		return copyExited + decimal(status.ExitStatus())
	case signal == syscall.SIGPROF:
		return copyHung + " (it is busy in a loop)"
	case signal != syscall.SIGKILL:
		return fmt.Sprintf("%s %s (%v)", copyCrashed, unix.SignalName(signal), signal)
	case time.Now().After(p.deadline):
		return copyHung + " (one run took over " + runLimit.String() + ")"
	}
	return copyHung + " (it is silent)"
}
