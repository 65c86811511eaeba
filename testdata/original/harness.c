/* Wraps the C program, whose path is the macro SOURCE, so that it can be
 * scripted without an edit: the seed is $SEED, the end of input ends it, and
 * `clear` prints what it prints on xterm. */
#include <stdio.h>
#include <stdlib.h>
#include <termios.h>
#include <time.h>

static int harness_getchar(void) {
	int c = getc(stdin);
	if (c < 0) exit(EXIT_SUCCESS);
	return c;
}

static time_t harness_time(time_t *ignored) {
	const char *text = getenv("SEED");
	return text ? (time_t)strtoull(text, NULL, 10) : time(ignored);
}

static int harness_system(const char *ignored) {
	(void)ignored;
	return printf("\x1b[H\x1b[2J\x1b[3J") < 0;
}

#undef getchar
#define getchar harness_getchar
#define time harness_time
#define system harness_system
#include SOURCE
