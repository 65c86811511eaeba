package main

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// A language is the text of the screen. The causes of errors are in English
// only, as the system's are.
type language struct {
	score, best, largest, seed, comma, helped string

	win, over, askNew, askAuto, thinking, hint string
	directions                                 [directions]string
	autoplay, replay                           string

	// Each help text has a form for the wide layouts and one for 20 columns.
	playKeys, overKeys, autoKeys, replayKeys [2]string

	notSaved, scoresNotSaved, movedAside, takenOver, needRoom, useSSHTerminal string

	scoreColumns       [7]string
	underWay, noScores string
}

var english = language{
	score: "Score ", best: "Best ", largest: "largest tile ", seed: "seed ", comma: ", ", helped: ", helped",

	win:        "You win!",
	over:       "Game over",
	askNew:     "New game? y/n",
	askAuto:    "Autoplay? y/n  Scoring stops here.",
	thinking:   "Thinking...",
	hint:       "Hint: ",
	directions: [...]string{"up", "left", "down", "right"},
	autoplay:   "Autoplay, speed ",
	replay:     "Replay ",

	playKeys:   [2]string{"arrows, wasd or ijkl move   u undo\n? hint   p auto   n new   q quit", "u undo n new q quit\n? hint p auto"},
	overKeys:   [2]string{"u undo   n new   q quit", "u undo n new q quit"},
	autoKeys:   [2]string{"p stop   + faster   - slower", "p stop +/- speed"},
	replayKeys: [2]string{"left, right step   p play or pause\n+ faster   - slower   q quit", "a/d step p play q\n+/- speed"},

	notSaved:       "Game not being saved",
	scoresNotSaved: "Scores not saved: ",
	movedAside:     "Damaged, moved to ",
	takenOver:      "this game was taken over by another session or program",
	needRoom:       "Need 20x8",
	useSSHTerminal: "there is no terminal; for the full screen, use ssh -t",

	scoreColumns: [...]string{"Rules", "Score", "Largest", "Moves", "Undos", "Date", "Seed"},
	underWay:     "under way",
	noScores:     "No scores yet.",
}

var chinese = language{
	score: "得分 ", best: "最高 ", largest: "最大方块 ", seed: "种子 ", comma: "，", helped: "，已求助",

	win:        "你赢了！",
	over:       "游戏结束",
	askNew:     "开始新局？y/n",
	askAuto:    "自动游戏？y/n  之后的得分不计入成绩",
	thinking:   "思考中...",
	hint:       "提示：",
	directions: [...]string{"向上", "向左", "向下", "向右"},
	autoplay:   "自动游戏，速度 ",
	replay:     "回放 ",

	playKeys:   [2]string{"方向键、wasd 或 ijkl 移动   u 撤销\n? 提示   p 自动   n 新局   q 退出", "u撤销 n新局 q退出\n?提示 p自动"},
	overKeys:   [2]string{"u 撤销   n 新局   q 退出", "u撤销 n新局 q退出"},
	autoKeys:   [2]string{"p 停止   + 加速   - 减速", "p停止 +加速 -减速"},
	replayKeys: [2]string{"左右键 单步   p 播放或暂停\n+ 加速   - 减速   q 退出", "a/d单步 p播放 q退出\n+加速 -减速"},

	notSaved:       "游戏未保存",
	scoresNotSaved: "排行榜未保存：",
	movedAside:     "文件已损坏，已移至 ",
	takenOver:      "本局已被另一个会话或程序接管",
	needRoom:       "需要 20x8",
	useSSHTerminal: "没有终端；要全屏游戏，请用 ssh -t",

	scoreColumns: [...]string{"规则", "得分", "最大方块", "步数", "撤销", "日期", "种子"},
	underWay:     "进行中",
	noScores:     "还没有成绩。",
}

func (l *language) farewell(g *game) string {
	return l.score + decimal(g.score) + l.comma + l.largest + decimal(g.board.largest()) +
		l.comma + l.seed + decimal(g.seed) + "\n"
}

func decimal[N int | uint32](n N) string { return strconv.FormatInt(int64(n), 10) }

func lowerString(s string) string {
	folded := []byte(s)
	for i, c := range folded {
		folded[i] = lower(c)
	}
	return string(folded)
}

// wide reports whether r is Chinese text, which every terminal gives two columns.
func wide(r rune) bool {
	return '、' <= r && r <= '〕' || '一' <= r && r <= '鿿' || '！' <= r && r <= '～'
}

func runeWidth(r rune) int {
	if wide(r) {
		return 2
	}
	return 1
}

func textWidth(s string) (columns int) {
	for _, r := range s {
		columns += runeWidth(r)
	}
	return columns
}

func padding(s string, width int) string  { return strings.Repeat(" ", max(0, width-textWidth(s))) }
func padLeft(s string, width int) string  { return padding(s, width) + s }
func padRight(s string, width int) string { return s + padding(s, width) }

// cutLine splits off as much of s as fits in width, at a space if there is one.
func cutLine(s string, width int) (line, rest string) {
	lastSpace := 0
	for i, r := range s {
		if r == '\n' {
			return s[:i], s[i+1:]
		}
		if r == ' ' {
			lastSpace = i
		}
		if width -= runeWidth(r); width < 0 && i > 0 {
			if lastSpace > 0 {
				return s[:lastSpace], s[lastSpace+1:]
			}
			return s[:i], s[i:]
		}
	}
	return s, ""
}

// quote shows a word from a file or an argument, cut short if it is long.
func quote(word string) string {
	word = printable(word)
	if line, rest := cutLine(word, 40); rest != "" {
		word = line + "..."
	}
	return `"` + word + `"`
}

// printable spells out each byte that a terminal might take for a command.
func printable(s string) string {
	const hex = "0123456789abcdef"
	var out []byte
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if r != utf8.RuneError && strconv.IsPrint(r) {
			out = append(out, s[:size]...)
		} else {
			for _, c := range []byte(s[:size]) {
				out = append(out, '\\', 'x', hex[c>>4], hex[c&15])
			}
		}
		s = s[size:]
	}
	return string(out)
}
