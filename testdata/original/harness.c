/* Wraps a copy of the C program, whose path is the macro SOURCE, so that it can
 * be scripted without an edit: the seed is $SEED, the end of input ends it,
 * `clear` prints what it prints on xterm, and sleeping takes no time.
 *
 * The other end of $HARNESS_REPORT and $HARNESS_PROOF is compare_test.go.
 * It defines HAS_STATE, HAS_MOVES and HAS_DEAD if the copy compiles with them. */
#define _DEFAULT_SOURCE 1
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>

enum { HARNESS_CELLS = 16, HARNESS_CANNOT_PROVE = 77 };

static int harness_proving;
static int harness_getchar(void);

#ifdef __GLIBC__
enum { HARNESS_OWN_RANDOM = 0 };
#define harness_seed srand
#define harness_next rand
#else
/* glibc's sequence: each number is the sum of those 3 and 31 places before it. */
enum { HARNESS_OWN_RANDOM = 1 };
static unsigned harness_ring[31], harness_front;

static int harness_next(void) {
	harness_front = (harness_front + 1) % 31;
	harness_ring[harness_front] += harness_ring[(harness_front + 28) % 31];
	return harness_ring[harness_front] >> 1;
}

static void harness_seed(unsigned seed) {
	const long long modulus = 2147483647;
	harness_ring[0] = seed ? seed : 1;
	for (int i = 1; i < 31; i++)
		harness_ring[i] = (16807LL * (int)harness_ring[i - 1] % modulus + modulus) % modulus;
	harness_front = 2;
	for (int i = 0; i < 310; i++) harness_next();
}

/* A program that never calls srand gets the numbers of seed 1. */
__attribute__((constructor)) static void harness_start(void) { harness_seed(1); }
#endif

static void harness_srand(unsigned seed) {
	const char *text = getenv("SEED");
	harness_seed(text ? strtoul(text, NULL, 10) : seed);
}

static int harness_rand(void) {
	if (harness_proving) exit(HARNESS_CANNOT_PROVE);
	return harness_next();
}

static int harness_system(const char *command) {
	if (__builtin_strstr(command, "clear")) fputs("\033[H\033[2J\033[3J", stdout);
	return 0;
}

/* These two are not static, as the copy's <unistd.h> declares them again. */
unsigned harness_sleep(unsigned seconds) { return 0; }
int harness_usleep(unsigned microseconds) { return 0; }

/* An endless loop dies of SIGPROF. Processor time, unlike the clock, does not
 * run out because the machine is busy, so the limit can be short. */
static void harness_renew_time_limit(void) {
	struct itimerval limit = {.it_value.tv_usec = 200000};
	setitimer(ITIMER_PROF, &limit, NULL);
}

#undef getchar
#define getchar harness_getchar
#define srand harness_srand
#define rand harness_rand
#define system harness_system
#define sleep harness_sleep
#define usleep harness_usleep
#define nanosleep(duration, left) 0
#include SOURCE

/* Multiplying makes the compiler refuse an arr whose cells are not numbers. */
static void harness_read_state(int state[HARNESS_CELLS + 1]) {
#ifdef HAS_STATE
	for (int i = 0; i < HARNESS_CELLS; i++) state[i] = arr[i] * 1;
	state[HARNESS_CELLS] = total * 1;
#endif
}

/* A question is a move key, or '?' for game over, and each cell's power of two.
 * The answer is the cells and then the points, or 1 for game over. It goes to
 * descriptor 3, as the copy's functions may print. */
static void harness_prove(int buffered) {
	FILE *answers = fdopen(3, "w");
	unsigned char question[1 + HARNESS_CELLS];
	int answer[HARNESS_CELLS + 1];
	setvbuf(answers, NULL, buffered ? _IOFBF : _IONBF, 0);
	harness_proving = 1;
	for (int asked = 0; fread(question, sizeof question, 1, stdin); asked++) {
		if (asked % 256 == 0) harness_renew_time_limit();
#ifdef HAS_STATE
		for (int i = 0; i < HARNESS_CELLS; i++) arr[i] = 1 << question[1 + i] & ~1;
		total = 0;
#endif
		switch (question[0]) {
#ifdef HAS_MOVES
		case 'i': move_up_pre(); break;
		case 'j': move_left_pre(); break;
		case 'k': move_down_pre(); break;
		case 'l': move_right_pre(); break;
#endif
#ifdef HAS_DEAD
		case '?': total = is_dead() != 0; break;
#endif
		}
		harness_read_state(answer);
		fwrite(answer, sizeof answer, 1, answers);
	}
	exit(EXIT_SUCCESS);
}

/* The report goes among the copy's own output, which it divides by key. */
static void harness_report(void) {
	int state[HARNESS_CELLS + 1] = {0};
	harness_read_state(state);
	printf("\036harness(%d", HARNESS_OWN_RANDOM);
	for (int i = 0; i <= HARNESS_CELLS; i++) printf(" %d", state[i]);
	printf(")harness\036");
	harness_renew_time_limit();
}

static int harness_getchar(void) {
	/* The proof waits for the first key, so that the copy has set itself up. */
	const char *proof = getenv("HARNESS_PROOF");
	if (harness_proving) exit(HARNESS_CANNOT_PROVE);
	if (proof) harness_prove(*proof == 'b');
	if (getenv("HARNESS_REPORT")) harness_report();
	fflush(stdout); /* so that a crash loses no frame */
	int typed = getc(stdin);
	if (typed == EOF) exit(EXIT_SUCCESS);
	return typed;
}
