/* Wraps a copy of the C program, whose path is the macro SOURCE, so that it can
 * be scripted without an edit. The seed is $SEED, the end of input ends the
 * program, `clear` prints what it prints on xterm, and sleeping takes no time.
 * If the keys come from a pipe, no command is run.
 * $BOARD, which is 16 tiles and a score, replaces the game at the first key.
 *
 * `make compare` also sets one of these:
 *   $HARNESS_REPORT  Report the game at each key, for compare/theirs.go.
 *   $HARNESS_PROOF   Answer the questions of compare/prove.go.
 * It gives a copy's _GNU_SOURCE with -D too, as headers are read here first.
 *
 * Names begin with "harness", as they share one file with the copy's. */
#define _DEFAULT_SOURCE 1
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>

enum { HARNESS_CELLS = 16, HARNESS_CANNOT_PROVE = 77 };

/* A state is the cells, and then the score. */
enum { HARNESS_SCORE = HARNESS_CELLS, HARNESS_STATE_SIZE };
typedef int harness_state[HARNESS_STATE_SIZE];

/* These use the copy's names, so they come after it, at the end of this file. */
static int harness_count_cells(void);
static void harness_read_state(harness_state state);
static void harness_write_state(const harness_state state);
static void harness_call(int letter);

static int harness_proving;

/* Random numbers */

#ifdef __GLIBC__
enum { HARNESS_NOT_GLIBC = 0 };
#define harness_seed srand
#define harness_next rand
#else
/* glibc's sequence, as in random.go: each number is the sum of those 3 and 31
 * places before it. */
enum { HARNESS_NOT_GLIBC = 1, HARNESS_RING = 31 };
static unsigned harness_ring[HARNESS_RING], harness_front;

static int harness_next(void) {
	harness_front = (harness_front + 1) % HARNESS_RING;
	unsigned three_back = (harness_front + HARNESS_RING - 3) % HARNESS_RING;
	harness_ring[harness_front] += harness_ring[three_back];
	return harness_ring[harness_front] >> 1;
}

static void harness_seed(unsigned seed) {
	const long long multiplier = 16807, modulus = 2147483647;
	harness_ring[0] = seed ? seed : 1;
	for (int i = 1; i < HARNESS_RING; i++) {
		long long product = multiplier * (int)harness_ring[i - 1];
		harness_ring[i] = (product % modulus + modulus) % modulus;
	}
	harness_front = 2;
	for (int i = 0; i < 10 * HARNESS_RING; i++) harness_next();
}

/* A program that never calls srand gets the numbers of seed 1. */
__attribute__((constructor)) static void harness_start(void) { harness_seed(1); }
#endif

static void harness_srand(unsigned seed) {
	const char *text = getenv("SEED");
	harness_seed(text ? strtoul(text, NULL, 10) : seed);
}

static int harness_draws; /* how many random numbers the copy has taken */

/* A turn's first draw comes after the move and before the new tile. */
static int harness_drew_this_turn;
static harness_state harness_state_at_draw;

static int harness_rand(void) {
	if (harness_proving) exit(HARNESS_CANNOT_PROVE);
	if (!harness_drew_this_turn) harness_read_state(harness_state_at_draw);
	harness_drew_this_turn = 1;
	harness_draws++;
	return harness_next();
}

static long harness_random(void) { return harness_rand(); }

/* The screen and the clock */

/* Including their headers would take names from the copy. */
struct termios;
int isatty(int descriptor);
int tcgetattr(int descriptor, struct termios *mode);
int tcsetattr(int descriptor, int when, const struct termios *mode);

/* Whether the keys are typed. A report's commands pipe the output even then. */
static int harness_on_terminal;

__attribute__((constructor)) static void harness_find_terminal(void) {
	harness_on_terminal = isatty(0);
	if (harness_on_terminal) setvbuf(stdout, NULL, _IOLBF, 0);
}

/* Flushing keeps the two outputs in the order that a player would see. Doing so
 * at each line, as on a terminal, would double the time of a comparison. So
 * text from perror, or written straight to a descriptor, may come too early. */
static FILE **harness_stderr(void) {
	if (!harness_on_terminal) fflush(stdout);
	return (FILE **)&stderr;
}

#define HARNESS_CLEAR "\033[H\033[2J\033[3J"

/* A command such as stty needs a terminal, and would complain of a pipe. There,
 * each one is taken to succeed, and to clear the screen if it has that word. */
static int harness_system(const char *command) {
	if (!command) return system(NULL);
	if (harness_on_terminal && __builtin_strcmp(command, "clear") != 0) {
		setenv("HARNESS_COMMAND", command, 1);
		return system("clear() { if [ $# = 0 ]; then printf '" HARNESS_CLEAR "'; "
		              "else TERM=xterm command clear \"$@\"; fi; }; "
		              "sleep() { :; }; eval \"$HARNESS_COMMAND\"");
	}
	if (__builtin_strstr(command, "clear")) fputs(HARNESS_CLEAR, stdout);
	return 0;
}

/* The rest are not static, as the copy's headers declare them again. A copy that
 * has a function of its own by one of these names does not compile. */
unsigned harness_sleep(unsigned seconds) { return 0; }
int harness_usleep(unsigned microseconds) { return 0; }
int harness_nanosleep(const struct timespec *duration, struct timespec *left) { return 0; }

/* A player's output goes to the terminal that the keys come from. */
static int harness_player_fd(int descriptor) {
	return descriptor == 1 || descriptor == 2 ? 0 : descriptor;
}

int harness_isatty(int descriptor) { return isatty(harness_player_fd(descriptor)); }

/* A pipe has no settings, and no player sees a copy's complaint of that. So a
 * spare terminal holds them, even for the -1 that opening /dev/tty gave. */
static int harness_settings_fd(int descriptor) {
	static FILE *spare;
	if (!harness_on_terminal && !spare) spare = fopen("/dev/ptmx", "r+");
	return spare ? fileno(spare) : harness_player_fd(descriptor);
}

int harness_tcgetattr(int descriptor, struct termios *mode) {
	return tcgetattr(harness_settings_fd(descriptor), mode);
}

int harness_tcsetattr(int descriptor, int when, const struct termios *mode) {
	return tcsetattr(harness_settings_fd(descriptor), when, mode);
}

/* An endless loop dies of SIGPROF. Processor time, unlike the clock, does not
 * run out because the machine is busy, so the limit can be short. */
static void harness_renew_time_limit(void) {
	struct itimerval limit = {.it_value.tv_usec = 200000};
	setitimer(ITIMER_PROF, &limit, NULL);
}

/* The proof */

/* A question is a letter for harness_call, and then each cell's power of two.
 * The answer is the state after the call. It goes to descriptor 3, as the
 * copy's functions may print. */
static void harness_prove(int buffered) {
	FILE *answers = fdopen(3, "w");
	struct { unsigned char letter, ranks[HARNESS_CELLS]; } question;
	setvbuf(answers, NULL, buffered ? _IOFBF : _IONBF, 0);
	harness_proving = 1;
	for (int asked = 0; fread(&question, sizeof question, 1, stdin); asked++) {
		harness_state state = {0};
		if (asked % 256 == 0) harness_renew_time_limit();
		for (int i = 0; i < HARNESS_CELLS; i++)
			state[i] = question.ranks[i] ? 1 << question.ranks[i] : 0;
		harness_write_state(state);
		harness_call(question.letter);
		harness_read_state(state);
		fwrite(state, sizeof state, 1, answers);
	}
	exit(EXIT_SUCCESS);
}

/* Keys */

/* The place of a call of getchar tells a prompt from the main loop. Its numbers
 * are offsets, as addresses change from run to run. */
struct harness_place { int caller, depth; };

/* The report goes among the copy's own output, which it divides into turns. */
static void harness_report(int exiting, struct harness_place place) {
	if (!getenv("HARNESS_REPORT")) return;
	harness_state state = {0};
	harness_read_state(state);
	printf("\036harness(%d %d %d", HARNESS_NOT_GLIBC, harness_count_cells(), exiting);
	printf(" %d %d", place.caller, place.depth);
	printf(" %d %d", harness_draws, harness_drew_this_turn);
	for (int i = 0; i < HARNESS_STATE_SIZE; i++) printf(" %d", state[i]);
	for (int i = 0; i < HARNESS_CELLS; i++) printf(" %d", harness_state_at_draw[i]);
	printf(")harness\036");
	harness_drew_this_turn = 0;
	harness_renew_time_limit();
}

__attribute__((destructor)) static void harness_report_exit(void) {
	harness_report(1, (struct harness_place){0});
}

static void harness_plant_board(void) {
	char *text = getenv("BOARD");
	if (!text) return;
	harness_state state;
	for (int i = 0; i < HARNESS_STATE_SIZE; i++) state[i] = strtol(text, &text, 10);
	harness_write_state(state);
}

static int harness_getchar(void) {
	/* The proof waits for the first key, so that the copy has set itself up. */
	const char *proof = getenv("HARNESS_PROOF");
	if (harness_proving) exit(HARNESS_CANNOT_PROVE);
	if (proof) harness_prove(__builtin_strcmp(proof, "buffered") == 0);

	static char *first_stack;
	char *stack = __builtin_frame_address(0);
	char *caller = __builtin_return_address(0);
	if (!first_stack) {
		first_stack = stack;
		harness_plant_board();
	}
	/* A player does not see what the copy has left in a buffer of its own choosing. */
	if (harness_on_terminal && !__flbf(stdout)) __fpurge(stdout);

	struct harness_place place = {caller - (char *)harness_getchar, first_stack - stack};
	harness_report(0, place);

	fflush(stdout); /* so that a crash loses no frame */
	int typed = getc(stdin);
	if (typed == EOF) exit(EXIT_SUCCESS);
	return typed;
}

/* The copy */

#undef getchar
#undef stderr
#define getchar harness_getchar
#define srand harness_srand
#define rand harness_rand
#define srandom harness_srand
#define random(...) harness_random(__VA_ARGS__) /* the brackets spare a variable */
#define stderr (*harness_stderr())
#define system harness_system
#define isatty harness_isatty
#define tcgetattr harness_tcgetattr
#define tcsetattr harness_tcsetattr
#define sleep harness_sleep
#define usleep harness_usleep
#define nanosleep harness_nanosleep
#include SOURCE

/* compare/theirs.go defines HAS_arr and its like, one for each name with which
 * the copy compiles. */

static int harness_count_cells(void) {
#ifdef HAS_arr
	/* A pointer does not tell its length, so it is taken on trust. */
	if (__builtin_types_compatible_p(__typeof__(arr), __typeof__(&arr[0]))) return HARNESS_CELLS;
	return sizeof arr / sizeof arr[0];
#else
	return 0;
#endif
}

/* Multiplying makes the compiler refuse what is not a number, such as a row. */
static void harness_read_state(harness_state harness_game) {
	if (harness_count_cells() != HARNESS_CELLS) return;
#ifdef HAS_arr
	for (int i = 0; i < HARNESS_CELLS; i++) harness_game[i] = arr[i] * 1;
#endif
#ifdef HAS_total
	harness_game[HARNESS_SCORE] = total * 1;
#endif
}

static void harness_write_state(const harness_state harness_game) {
#ifdef HAS_arr
	for (int i = 0; i < HARNESS_CELLS; i++) arr[i] = harness_game[i];
#endif
#ifdef HAS_total
	total = harness_game[HARNESS_SCORE];
#endif
}

/* Makes a move or, for '?', sets the score to 1 if the game is over. */
static void harness_call(int letter) {
	switch (letter) {
#ifdef HAS_move_up_pre
	case 'i': move_up_pre(); break;
#endif
#ifdef HAS_move_left_pre
	case 'j': move_left_pre(); break;
#endif
#ifdef HAS_move_down_pre
	case 'k': move_down_pre(); break;
#endif
#ifdef HAS_move_right_pre
	case 'l': move_right_pre(); break;
#endif
#if defined HAS_is_dead && defined HAS_total
	case '?': total = is_dead() != 0; break;
#endif
	}
}
