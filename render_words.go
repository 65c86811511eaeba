// The words on the screen, in English and Chinese.

package main

import (
	"strings"
)

// A language is the text of the screen. The causes of errors are in English
// only, as the system's are.
type language struct {
	code, name string // as in a locale, and in English

	// The header and the farewell.
	score, best, newBest, replay string
	largest, seed, placed        string
	comma, notSaved              string
	autoplayed                   phrase

	// The status.
	askNew, askAuto           string
	over, win, thinking, hint string
	directions                [directions]string
	move, undo, autoplaySpeed string
	overPlaced, replaySpeed   phrase

	// The keys, in two lines of 35 columns or of 20. LETTERS stands for those that move.
	playKeys, overKeys, autoKeys, replayKeys, backKeys phrase

	scoresKey string // the help for t, which plain frames leave out

	// What can go wrong.
	notBeingSaved, scoresNotSaved, bestNotSaved     string
	movedAside, takenOver, needRoom, useSSHTerminal string

	// The scores.
	scoreColumns                      []string
	underWay, noScores, scoresNotRead string
}

// A phrase has a short form for a narrow window.
type phrase struct{ long, short string }

func (p phrase) form(cramped bool) string {
	if cramped {
		return p.short
	}
	return p.long
}

var languages = [...]*language{&english, &chinese}

var english = language{
	code: "en", name: "English",

	score:      "Score ",
	best:       "Best ",
	newBest:    "New best ",
	replay:     "Replay ",
	largest:    "largest tile ",
	seed:       "seed ",
	placed:     "Place PLACE in the scores, with SCORE points",
	comma:      ", ",
	autoplayed: phrase{"autoplay not scored", "auto"},
	notSaved:   "not saved",

	askNew:        "New game? y/n",
	askAuto:       "Autoplay? y/n  Scoring stops here.",
	over:          "Game over",
	overPlaced:    phrase{"Game over: #PLACE with SCORE points", "Game over #PLACE SCORE"},
	win:           "You win!",
	thinking:      "Thinking...",
	hint:          "Hint: ",
	directions:    [...]string{"up", "left", "down", "right"},
	move:          "Move: ",
	undo:          "undo",
	autoplaySpeed: "Autoplay, speed ",
	replaySpeed:   phrase{"Replay, speed ", "Speed "},

	playKeys: phrase{
		"arrows or LETTERS move  u undo  n new\n? hint  p auto  t scores  q quit",
		"u undo n new q quit\n? hint p auto t top",
	},
	overKeys: phrase{"u undo  n new  t scores  q quit", "u undo n new q quit\nt top"},
	autoKeys: phrase{"p stop  + faster  - slower", "p stop +/- speed"},
	replayKeys: phrase{
		"left/right step  up/down start/end\np play or pause  +/- speed  q quit",
		"a/d step p go q quit\nw/s jump +/- speed",
	},
	backKeys:  phrase{"any key goes back  q quit", "any key back  q quit"},
	scoresKey: "t scores  ",

	notBeingSaved:  "Game not being saved",
	scoresNotSaved: "Scores not saved: ",
	bestNotSaved:   "Best game not saved: ",
	movedAside:     "Damaged, moved to ",
	takenOver:      "this game was taken over by another session or program",
	needRoom:       "Need 20x8",
	useSSHTerminal: "no terminal, so the game is saved only with --save; use ssh -t",

	scoreColumns:  []string{"Rules", "Score", "Largest", "Moves", "Undos", "Date", "Seed"},
	underWay:      "under way",
	noScores:      "No scores yet.",
	scoresNotRead: "With --no-save, the scores are not read.",
}

var chinese = language{
	code: "zh", name: "Chinese",

	score:      "得分 ",
	best:       "最高 ",
	newBest:    "新纪录 ",
	replay:     "回放 ",
	largest:    "最大方块 ",
	seed:       "种子 ",
	placed:     "排行榜第 PLACE 名，SCORE 分",
	comma:      "，",
	autoplayed: phrase{"自动不计分", "自动"},
	notSaved:   "未保存",

	askNew:        "开始新局？y/n",
	askAuto:       "自动游戏？y/n  之后的得分不计入成绩",
	over:          "游戏结束",
	overPlaced:    phrase{"游戏结束，第 PLACE 名，SCORE 分", "游戏结束 #PLACE SCORE"},
	win:           "你赢了！",
	thinking:      "思考中...",
	hint:          "提示：",
	directions:    [...]string{"向上", "向左", "向下", "向右"},
	move:          "本步：",
	undo:          "撤销",
	autoplaySpeed: "自动游戏，速度 ",
	replaySpeed:   phrase{"回放，速度 ", "速度 "},

	playKeys: phrase{
		"方向键或 LETTERS 移动  u 撤销  n 新局\n? 提示  p 自动  t 排行  q 退出",
		"u撤销 n新局 q退出\n?提示 p自动 t排行",
	},
	overKeys: phrase{"u 撤销  n 新局  t 排行  q 退出", "u撤销 n新局 q退出\nt排行"},
	autoKeys: phrase{"p 停止  + 加速  - 减速", "p停止 +加速 -减速"},
	replayKeys: phrase{
		"左右键 单步  上下键 开头或结尾\np 播放或暂停  +/- 速度  q 退出",
		"a/d单步 p播放 q退出\nw/s首尾 +/-速度",
	},
	backKeys:  phrase{"按任意键返回  q 退出", "任意键返回 q退出"},
	scoresKey: "t 排行  ",

	notBeingSaved:  "游戏未保存",
	scoresNotSaved: "排行榜未保存：",
	bestNotSaved:   "最佳对局未保存：",
	movedAside:     "文件已损坏，已移至 ",
	takenOver:      "本局已被另一个会话或程序接管",
	needRoom:       "需要 20x8",
	useSSHTerminal: "没有终端，游戏只在加 --save 时保存；请用 ssh -t",

	scoreColumns:  []string{"规则", "得分", "最大方块", "步数", "撤销", "日期", "种子"},
	underWay:      "进行中",
	noScores:      "还没有成绩。",
	scoresNotRead: "使用 --no-save 时不读取排行榜。",
}

func languageLists() (codes, names []string) {
	for _, l := range languages {
		codes, names = append(codes, l.code), append(names, l.name)
	}
	return codes, names
}

// withKeys returns the language with help for just the keys that are at work.
func (l language) withKeys(vi, fullScreen bool) language {
	letters := "wasd"
	if vi {
		letters = "hjkl"
	}
	l.playKeys.long = strings.Replace(l.playKeys.long, "LETTERS", letters, 1)
	if !fullScreen {
		l.playKeys.long = strings.Replace(l.playKeys.long, l.scoresKey, "", 1)
		l.overKeys.long = strings.Replace(l.overKeys.long, l.scoresKey, "", 1)
	}
	return l
}

// farewell is the line that a game leaves in the scrollback.
func (l *language) farewell(g *game) string {
	return l.score + decimal(g.score) + l.comma + l.largest + decimal(g.board.largest()) +
		l.comma + l.seed + decimal(g.seed) + "\n"
}
