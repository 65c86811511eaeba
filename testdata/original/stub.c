/* A stand-in for the C program, with its screen and the names that the harness
 * looks for. The tests edit it to provoke each message of `make compare`. */
#include <ctype.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

int arr[16], total;
static int changed; /* whether the move has changed the board */
static int record;  /* the largest tile so far */

/* Moves the line that starts at the cell `wall` and goes on in strides. */
static void push(int wall, int stride) {
	int line[4] = {0}, used = 0;
	int open = 0; /* the last tile, if it may still merge */
	for (int n = 0; n < 4; n++) {
		int tile = arr[wall + n * stride];
		if (tile == 0) continue;
		if (tile == open) {
			line[used - 1] = 2 * tile;
			total += 2 * tile;
			open = -1;
		} else {
			line[used++] = tile;
			open = tile;
		}
	}
	for (int n = 0; n < 4; n++) {
		changed |= arr[wall + n * stride] != line[n];
		arr[wall + n * stride] = line[n];
	}
}

void move_up_pre(void) { for (int n = 0; n < 4; n++) push(n, 4); }
void move_down_pre(void) { for (int n = 0; n < 4; n++) push(12 + n, -4); }
void move_left_pre(void) { for (int n = 0; n < 4; n++) push(4 * n, 1); }
void move_right_pre(void) { for (int n = 0; n < 4; n++) push(4 * n + 3, -1); }

int is_dead(void) {
	int ways = 0;
	for (int n = 0; n < 16; n++) {
		int same_as_right = n % 4 < 3 && arr[n] == arr[n + 1];
		int same_as_below = n < 12 && arr[n] == arr[n + 4];
		ways += arr[n] == 0 || same_as_right || same_as_below;
	}
	return ways == 0;
}

static void drop_tile(void) {
	int cell;
	do cell = rand() % 16; while (arr[cell] != 0);
	arr[cell] = 2;
}

static void draw(void) {
	int before = record;
	for (int n = 0; n < 16; n++) record = arr[n] > record ? arr[n] : record;
	system("clear");
	if (before < 2048 && record == 2048) {
		fputs("恭喜过关，请按任意键继续！", stdout);
		getchar();
	}
	puts("按【I】向上移动\n按【K】向下移动");
	puts("按【J】向左移动\n按【L】向右移动\n按【Ctrl + Z】退出游戏");
	printf("最大的数是：%d\n总分是：%d\n\n", record, total);
	puts("+-------------  2048  --------------+");
	puts("+-----------------------------------+");
	for (int row = 0; row < 16; row += 4) {
		if (row > 0) puts("|--------+--------+--------+--------|");
		puts("|        |        |        |        |");
		for (int n = row; n < row + 4; n++) {
			if (arr[n]) printf("|%8d", arr[n]);
			else fwrite("|        ", 10, 1, stdout); /* with the NUL */
		}
		puts("|");
	}
	puts("+-----------------------------------+\n+------------ by chenxin -----------+\n\n\n");
}

/* Reads a key, and reports whether it was a move. */
static int obey(void) {
	switch (tolower(getchar())) {
	case 'i': move_up_pre(); return 1;
	case 'j': move_left_pre(); return 1;
	case 'k': move_down_pre(); return 1;
	case 'l': move_right_pre(); return 1;
	}
	return 0;
}

int main(void) {
	struct termios mode;
	if (tcgetattr(0, &mode) == 0) {
		mode.c_lflag &= ~ICANON & ~ECHO;
		tcsetattr(0, TCSANOW, &mode);
	}
	srand(42);
	for (;;) {
		for (int n = 0; n < 16; n++) arr[n] = 0;
		drop_tile();
		drop_tile();
		for (draw(); !is_dead(); draw()) {
			changed = 0;
			while (!obey()) continue;
			if (changed) drop_tile();
		}
		puts("game over!\n请按任意键重新开始！");
		getchar();
	}
}
