// The page's own words, in English and Chinese. The solver's stay English.

const WORDS = {
  tagline: ["Type the rules. See who wins.", "写下规则，看谁必胜。"],
  examples: ["Examples", "示例"],
  ownRules: ["My rules", "我的规则"],
  games: ["Games", "游戏"],
  judges: ["Online judges' problems", "OJ 题目"],
  share: ["Share", "分享"],
  copy: ["Copy", "复制"],
  copied: ["Copied", "已复制"],
  copyByHand: ["Copy this:", "请复制："],
  otherLanguage: ["中文", "English"],
  theme: ["Light or dark", "浅色或深色"],
  rules: ["Rules", "规则"],
  position: ["Position", "局面"],
  positionHint: ["the start, or type another", "默认为 start，也可另填"],
  noPosition: [
    "Type a position above, or add a `start` line.",
    "请在上方输入局面，或加一行 start。",
  ],
  misere: ["Last move loses", "最后一步者负"],
  trust: ["Trust formulas", "信任猜想公式"],
  values: ["Values", "SG 值"],
  why: ["Why", "原因"],
  play: ["Play", "对弈"],
  code: ["Code", "代码"],
  judge: ["Judge", "评测"],
  ranges: ["Range", "范围"],
  rangesHint: ["0..200", "0..200"],
  measure: ["What to show", "显示内容"],
  ofValues: ["Grundy values", "SG 值"],
  ofOutcomes: ["Who wins", "胜负"],
  restart: ["New game", "新对局"],
  undo: ["Undo", "悔棋"],
  moveHint: ["click above, or type it", "点击上方，或在此输入"],
  hint: ["Hint", "提示"],
  second: ["grundy starts", "grundy 先手"],
  typedMove: ["Your move", "你的走法"],
  playMove: ["Move", "走"],
  moreMoves: ["There are more moves. Type any of them below.", "还有更多走法，可在下方输入。"],
  target: ["Language", "语言"],
  input: ["Input", "输入"],
  inputHint: ["Paste the problem's sample input", "粘贴题目的样例输入"],
  picture: ["Picture", "图"],
  conjectured: ["Conjectured, not proved:", "仅为猜想，未经证明："],
  working: ["Working", "计算中"],
  stop: ["Stop", "停止"],
  stopped: ["Stopped.", "已停止。"],
  again: ["Try again", "重试"],
  crashed: ["The solver gave up. Your rules are safe.", "求解器已中止，规则没有丢失。"],
} as const;

export type Word = keyof typeof WORDS;

export function word(key: Word): string {
  return WORDS[key][document.documentElement.lang === "en" ? 0 : 1];
}

/** Rewrites every element that names its words in a `data-` attribute. */
export function speak(language: string): void {
  document.documentElement.lang = language;
  for (const element of document.querySelectorAll<HTMLElement>("[data-text]")) {
    element.textContent = word(element.dataset.text as Word);
  }
  for (const element of document.querySelectorAll<HTMLElement>("[data-label]")) {
    element.title = element.ariaLabel = word(element.dataset.label as Word);
  }
  for (const element of document.querySelectorAll<HTMLInputElement>("[data-hint]")) {
    element.placeholder = word(element.dataset.hint as Word);
  }
}
